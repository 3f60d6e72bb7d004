import { signed } from '../figures.js';
import { bySign, type Rule, rule } from '../rule.js';

/** Perpetuals pay 0.01% a period when neither side is crowded. */
const CROWDED_LONG_PCT = 0.03;
const CROWDED_SHORT_PCT = -0.005;

function crowding(ratePct: number): number {
  return ratePct >= CROWDED_LONG_PCT ? -1 : ratePct <= CROWDED_SHORT_PCT ? 1 : 0;
}

function rate(ratePct: number): number {
  return Math.round(ratePct * 10_000) / 10_000;
}

export const SENTIMENT: readonly Rule[] = [
  rule({
    cites: ['fear_greed'],
    weight: 1,
    lean: (f) => (f.fear_greed >= 80 ? -1 : f.fear_greed <= 20 ? 1 : 0),
    en: (f, lean) =>
      `Fear & Greed is ${f.fear_greed}: ${bySign(lean, 'extreme fear, when most sellers have sold', 'extreme greed, when most buyers have bought', 'no extreme to lean against')}.`,
    zh: (f, lean) =>
      `恐惧贪婪指数为 ${f.fear_greed}，${bySign(lean, '极度恐惧，抛压多已释放', '极度贪婪，买盘多已入场', '未到极端')}。`,
  }),
  rule({
    cites: ['fear_greed_change_7d'],
    weight: 0.5,
    lean: (f) => f.fear_greed_change_7d / 15,
    en: (f, lean) =>
      `Fear & Greed moved ${signed(f.fear_greed_change_7d)} points in 7 days${bySign(lean, ': the mood is lifting', ': the mood is souring', '')}.`,
    zh: (f, lean) =>
      `恐惧贪婪指数 7 日变化 ${signed(f.fear_greed_change_7d)} 点${bySign(lean, '，情绪回暖', '，情绪转冷', '')}。`,
  }),
  rule({
    cites: ['funding_7d_mean_pct'],
    weight: 1,
    lean: (f) => crowding(f.funding_7d_mean_pct),
    en: (f, lean) =>
      `Funding averaged ${rate(f.funding_7d_mean_pct)}% over 7 days: ${bySign(lean, 'shorts are', 'longs are', 'neither side is')} crowded.`,
    zh: (f, lean) =>
      `7 日平均资金费率 ${rate(f.funding_7d_mean_pct)}%，${bySign(lean, '空头拥挤', '多头拥挤', '多空均不拥挤')}。`,
  }),
  rule({
    cites: ['funding_rate_pct'],
    weight: 0.5,
    lean: (f) => crowding(f.funding_rate_pct),
    en: (f, lean) =>
      `The last funding rate was ${rate(f.funding_rate_pct)}%${bySign(lean, ', so shorts pay to stay', ', which is dear for longs', '')}.`,
    zh: (f, lean) =>
      `最新资金费率 ${rate(f.funding_rate_pct)}%${bySign(lean, '，空头需付费持仓', '，多头成本偏高', '')}。`,
  }),
  rule({
    cites: ['news_tone', 'news_count_24h'],
    weight: 1,
    // A few headlines say little.
    lean: (f) => f.news_tone * Math.min(1, f.news_count_24h / 10),
    en: (f) =>
      `${f.news_count_24h} headlines in 24 hours have a keyword tone of ${Math.round(f.news_tone * 100) / 100} (-1 to 1).`,
    zh: (f) => `24 小时内 ${f.news_count_24h} 条新闻的关键词情绪为 ${Math.round(f.news_tone * 100) / 100}（-1 至 1）。`,
  }),
];
