import type { Language } from '../../domain/settings/settings.js';
import { bySign } from './rule.js';
import type { Ground } from './ruling.js';

export interface JudgeWords {
  trend(regime: string, trend: number, line: string): string;
  noTrendLine(regime: string): string;
  /** `line` is the trend line's price. */
  grounds: Record<Ground, (trend: number, line: string) => string>;
  technical(signal: string, confidence: number): string;
  noTechnical: string;
  votes(buy: number, sell: number, hold: number, mood: string): string;
  lessons(count: number, first: string): string;
  noLessons: string;
  entryRisk(target: string, gap: string, atr: string): string;
  positionRisk(entry: string, stop: string, gap: string): string;
  noRisk: string;
  decision(signal: string, confidence: number): string;
}

export const JUDGE_WORDS: Record<Language, JudgeWords> = {
  en: {
    trend: (regime, trend, line) =>
      `The regime is ${regime}, and price is ${bySign(trend, 'above', 'below', 'on')} its trend line at ${line}.`,
    noTrendLine: (regime) => `The regime is ${regime}, and there is no trend line to go by.`,
    grounds: {
      breakout: (trend, line) =>
        `Momentum is with the daily trend, and price is pressing its recent ${trend > 0 ? 'high' : 'low'}. Follow it while price stays ${trend > 0 ? 'above' : 'below'} ${line}.`,
      range_edge: (trend, line) =>
        `Price is at the ${trend > 0 ? 'bottom' : 'top'} of a range, and still ${trend > 0 ? 'above' : 'below'} the trend line at ${line}. Trade it back to ${trend > 0 ? 'resistance' : 'support'}.`,
      no_momentum: (trend) => `The daily trend is ${trend > 0 ? 'up' : 'down'}, but momentum runs against it.`,
      no_breakout: (trend) =>
        `The trend is ${trend > 0 ? 'up' : 'down'}, but price is too far from its recent ${trend > 0 ? 'high' : 'low'} for a breakout.`,
      no_trend_yet: () => 'The market is ranging, and a range seldom pays for a wide stop. Wait for a breakout.',
      mid_range: (trend) => `A range is traded from its ${trend > 0 ? 'bottom' : 'top'}, and price is not there.`,
      range_too_narrow: () => 'Price is at the edge of a range too narrow to pay for a stop and the costs.',
      no_play: () => 'There is neither momentum to follow nor a range to trade.',
      vetoed: () => 'The chart offers an entry, but the committee leans against it.',
      trend_broken: (trend, line) =>
        `Price has closed ${trend > 0 ? 'above' : 'below'} the trend line at ${line}, so the reason for the position is gone.`,
      committee_turned: () => 'The committee has turned firmly against the position.',
      keep_position: (_, line) => `The trend line at ${line} holds, so the position stays and its stop does the rest.`,
      no_trend: () => 'There is no daily trend to follow.',
      downtrend_on_spot: (_, line) => `Price is below the trend line at ${line}, and spot cannot short. Stay out.`,
    },
    technical: (signal, confidence) => `The technical analyst says ${signal} at ${confidence}.`,
    noTechnical: 'The technical analyst is absent.',
    votes: (buy, sell, hold, mood) =>
      `Votes: ${buy} BUY, ${sell} SELL, ${hold} HOLD. All voices together lean ${mood} on a scale of -100 to 100. `,
    lessons: (count, first) => `${count} weighed, for confidence and never for direction. The weightiest: ${first}`,
    noLessons: 'No lesson matches.',
    entryRisk: (target, gap, atr) =>
      `The target of ${target} is ${gap}% away, against an ATR of ${atr}. Code sets stop and size.`,
    positionRisk: (entry, stop, gap) => `The position from ${entry} has its stop at ${stop}, ${gap}% from the price.`,
    noRisk: 'No position, and no new risk.',
    decision: (signal, confidence) => `${signal} at ${confidence}. `,
  },
  zh: {
    trend: (regime, trend, line) =>
      `市场状态为 ${regime}，价格${bySign(trend, '高于', '低于', '位于')}趋势线 ${line}。`,
    noTrendLine: (regime) => `市场状态为 ${regime}，没有可参考的趋势线。`,
    grounds: {
      breakout: (trend, line) =>
        `动能与日线趋势一致，价格正逼近近期${trend > 0 ? '高点' : '低点'}。只要价格保持在 ${line} ${trend > 0 ? '上方' : '下方'}就顺势而为。`,
      range_edge: (trend, line) =>
        `价格位于震荡区间${trend > 0 ? '底部' : '顶部'}，且仍在趋势线 ${line} ${trend > 0 ? '上方' : '下方'}，目标看回${trend > 0 ? '阻力位' : '支撑位'}。`,
      no_momentum: (trend) => `日线趋势${trend > 0 ? '向上' : '向下'}，但动能与之相反。`,
      no_breakout: (trend) =>
        `趋势${trend > 0 ? '向上' : '向下'}，但价格距近期${trend > 0 ? '高点' : '低点'}太远，算不上突破。`,
      no_trend_yet: () => '市场处于震荡，区间收益难以覆盖较宽的止损，等待突破。',
      mid_range: (trend) => `震荡区间只在${trend > 0 ? '底部' : '顶部'}入场，价格尚未到位。`,
      range_too_narrow: () => '价格已到区间边缘，但区间太窄，不足以覆盖止损和成本。',
      no_play: () => '既没有可跟随的动能，也没有可交易的区间。',
      vetoed: () => '图表给出了入场机会，但委员会倾向反对。',
      trend_broken: (trend, line) => `收盘价已${trend > 0 ? '升破' : '跌破'}趋势线 ${line}，持仓理由不复存在。`,
      committee_turned: () => '委员会已明确转向，反对当前持仓。',
      keep_position: (_, line) => `趋势线 ${line} 未破，继续持仓，其余交给止损。`,
      no_trend: () => '没有可跟随的日线趋势。',
      downtrend_on_spot: (_, line) => `价格低于趋势线 ${line}，现货无法做空，保持空仓。`,
    },
    technical: (signal, confidence) => `技术分析师给出 ${signal}，信心 ${confidence}。`,
    noTechnical: '技术分析师缺席。',
    votes: (buy, sell, hold, mood) =>
      `投票：BUY ${buy}，SELL ${sell}，HOLD ${hold}。综合倾向为 ${mood}（-100 至 100）。`,
    lessons: (count, first) => `已参考 ${count} 条，只影响信心，不改变方向。权重最高的一条：${first}`,
    noLessons: '没有匹配的经验。',
    entryRisk: (target, gap, atr) => `目标价 ${target} 距现价 ${gap}%，ATR 为 ${atr}。止损和仓位由代码决定。`,
    positionRisk: (entry, stop, gap) => `持仓开仓价 ${entry}，止损位 ${stop}，距现价 ${gap}%。`,
    noRisk: '没有持仓，也不新增风险。',
    decision: (signal, confidence) => `${signal}，信心 ${confidence}。`,
  },
};
