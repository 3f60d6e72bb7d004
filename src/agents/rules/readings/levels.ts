import type { Advocate } from '../../../domain/debate/roles.js';
import { gapPct, level, oneDecimal } from '../figures.js';
import { type Rule, rule } from '../rule.js';

const PRICE_ONLY = rule({
  cites: ['close'],
  weight: 0,
  lean: () => 0,
  en: (f) => `The last close of ${level(f.close)} is the level to judge the next candle by.`,
  zh: (f) => `以最新收盘价 ${level(f.close)} 作为判断下一根 K 线的基准。`,
});

/**
 * Arguments about price levels, best first. They hold whatever the market does, so a side with the evidence against it
 * can say what would change that, and need not bend a fact.
 */
export const LEVELS: Record<Advocate, readonly Rule[]> = {
  bull: [
    rule({
      cites: ['close', 'support', 'resistance'],
      weight: 0,
      lean: () => 0,
      en: (f) =>
        `A long from ${level(f.close)} aims at resistance at ${level(f.resistance)} and beyond, and is wrong below support at ${level(f.support)}.`,
      zh: (f) =>
        `在 ${level(f.close)} 做多，目标为阻力位 ${level(f.resistance)} 及以上，跌破支撑位 ${level(f.support)} 则判断有误。`,
    }),
    rule({
      cites: ['close', 'ema20'],
      weight: 0,
      lean: (f) => Math.sign(f.close - f.ema20),
      en: (f, lean) =>
        lean > 0
          ? `Price holds ${oneDecimal(gapPct(f.close, f.ema20))}% above EMA20 at ${level(f.ema20)}, where dips can be bought.`
          : `A close back above EMA20 at ${level(f.ema20)} would be the first sign of a turn up.`,
      zh: (f, lean) =>
        lean > 0
          ? `价格守在 EMA20（${level(f.ema20)}）上方，回踩即是买点。`
          : `若收盘重新站上 EMA20（${level(f.ema20)}），将是转强的第一个信号。`,
    }),
    rule({
      cites: ['close', 'atr'],
      weight: 0,
      lean: () => 0,
      en: (f) =>
        `The risk can be bounded: two usual candle ranges below the close is ${level(Math.max(0, f.close - 2 * f.atr))}.`,
      zh: (f) => `风险可控：收盘价下方两倍 ATR 处为 ${level(Math.max(0, f.close - 2 * f.atr))}。`,
    }),
    PRICE_ONLY,
  ],
  bear: [
    rule({
      cites: ['close', 'support', 'resistance'],
      weight: 0,
      lean: () => 0,
      en: (f) =>
        `Until resistance at ${level(f.resistance)} breaks, price can fall from ${level(f.close)} to support at ${level(f.support)}.`,
      zh: (f) =>
        `阻力位 ${level(f.resistance)} 未破之前，价格可能从 ${level(f.close)} 跌向支撑位 ${level(f.support)}。`,
    }),
    rule({
      cites: ['close', 'ema20'],
      weight: 0,
      lean: (f) => Math.sign(f.close - f.ema20),
      en: (f, lean) =>
        lean < 0
          ? `Price is stuck below EMA20 at ${level(f.ema20)}, where rallies can be sold.`
          : `Price is ${oneDecimal(gapPct(f.close, f.ema20))}% above EMA20, and a return to ${level(f.ema20)} would be an ordinary pullback.`,
      zh: (f, lean) =>
        lean < 0
          ? `价格受制于 EMA20（${level(f.ema20)}），反弹即是卖点。`
          : `价格高出 EMA20 ${oneDecimal(gapPct(f.close, f.ema20))}%，回落到 ${level(f.ema20)} 只是正常回调。`,
    }),
    rule({
      cites: ['close', 'atr'],
      weight: 0,
      lean: () => 0,
      en: (f) =>
        `Staying out costs nothing, while two ordinary candles can take price to ${level(Math.max(0, f.close - 2 * f.atr))}.`,
      zh: (f) => `空仓没有成本，而两根普通 K 线就可能把价格带到 ${level(Math.max(0, f.close - 2 * f.atr))}。`,
    }),
    PRICE_ONLY,
  ],
};
