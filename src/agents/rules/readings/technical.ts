import { gapPct, level, oneDecimal, signed } from '../figures.js';
import { bySign, type Rule, rule } from '../rule.js';

const OVERBOUGHT = 70;
const OVERSOLD = 30;

function stretch(rsi: number): number {
  return rsi >= OVERBOUGHT ? 1 : rsi <= OVERSOLD ? -1 : 0;
}

export const TECHNICAL: readonly Rule[] = [
  rule({
    cites: ['close', 'sma_50d'],
    weight: 4,
    lean: (f) => Math.sign(f.close - f.sma_50d),
    en: (f, lean) =>
      `The close of ${level(f.close)} is ${signed(gapPct(f.close, f.sma_50d))}% from the 50-day average of ${level(f.sma_50d)}: the daily trend is ${bySign(lean, 'up', 'down', 'flat')}.`,
    zh: (f, lean) =>
      `收盘价 ${level(f.close)} 偏离 50 日均线 ${level(f.sma_50d)} ${signed(gapPct(f.close, f.sma_50d))}%，日线趋势${bySign(lean, '向上', '向下', '走平')}。`,
  }),
  rule({
    cites: ['adx', 'plus_di', 'minus_di'],
    weight: 2,
    lean: (f) => Math.sign(f.plus_di - f.minus_di) * (f.adx / 40),
    en: (f, lean) =>
      `+DI ${Math.round(f.plus_di)} against -DI ${Math.round(f.minus_di)} puts ${bySign(lean, 'buyers', 'sellers', 'nobody')} ahead, with a trend strength (ADX) of ${oneDecimal(f.adx)}.`,
    zh: (f, lean) =>
      `+DI ${Math.round(f.plus_di)}，-DI ${Math.round(f.minus_di)}，${bySign(lean, '买方占优', '卖方占优', '多空持平')}，趋势强度 ADX 为 ${oneDecimal(f.adx)}。`,
  }),
  rule({
    cites: ['ema20', 'ema50'],
    weight: 1.5,
    lean: (f) => Math.sign(f.ema20 - f.ema50),
    en: (f, lean) =>
      `EMA20 at ${level(f.ema20)} is ${bySign(lean, 'above', 'below', 'level with')} EMA50 at ${level(f.ema50)}.`,
    zh: (f, lean) => `EMA20（${level(f.ema20)}）${bySign(lean, '高于', '低于', '持平于')} EMA50（${level(f.ema50)}）。`,
  }),
  rule({
    cites: ['change_7d_pct'],
    weight: 1,
    lean: (f) => f.change_7d_pct / 5,
    en: (f) => `Price has moved ${signed(f.change_7d_pct)}% in 7 days.`,
    zh: (f) => `7 日涨跌幅为 ${signed(f.change_7d_pct)}%。`,
  }),
  rule({
    cites: ['macd_histogram'],
    weight: 1,
    lean: (f) => Math.sign(f.macd_histogram),
    en: (f, lean) =>
      `The MACD histogram is ${level(f.macd_histogram)}: momentum is ${bySign(lean, 'improving', 'weakening', 'flat')}.`,
    zh: (f, lean) => `MACD 柱为 ${level(f.macd_histogram)}，动能${bySign(lean, '增强', '减弱', '持平')}。`,
  }),
  rule({
    cites: ['rsi'],
    weight: 1,
    // A trend can stay overbought for weeks, so an extreme counts against the move only outside one.
    lean: (f, regime) => (regime.name !== 'TRENDING' && stretch(f.rsi) !== 0 ? -stretch(f.rsi) : (f.rsi - 50) / 25),
    en: (f, lean) =>
      stretch(f.rsi) * lean < 0
        ? `RSI ${oneDecimal(f.rsi)} is ${lean < 0 ? 'overbought' : 'oversold'} with no trend to carry it.`
        : `RSI ${oneDecimal(f.rsi)} ${bySign(lean, 'favours buyers', 'favours sellers', 'is neutral')}.`,
    zh: (f, lean) =>
      stretch(f.rsi) * lean < 0
        ? `RSI ${oneDecimal(f.rsi)} 已${lean < 0 ? '超买' : '超卖'}，且没有趋势支撑。`
        : `RSI ${oneDecimal(f.rsi)}，${bySign(lean, '偏多', '偏空', '中性')}。`,
  }),
  rule({
    cites: ['close', 'bb_lower', 'bb_upper'],
    weight: 1,
    lean: (f, regime) =>
      regime.name === 'RANGING' && f.bb_upper > f.bb_lower
        ? (f.bb_upper + f.bb_lower - 2 * f.close) / (f.bb_upper - f.bb_lower)
        : 0,
    en: (f, lean) =>
      `The Bollinger bands span ${level(f.bb_lower)} to ${level(f.bb_upper)}${bySign(lean, ', and a range tends to lift price from their lower half', ', and a range tends to pull price back from their upper half', '')}.`,
    zh: (f, lean) =>
      `布林带区间为 ${level(f.bb_lower)} 至 ${level(f.bb_upper)}${bySign(lean, '，震荡市中价格处于下半区，倾向回升', '，震荡市中价格处于上半区，倾向回落', '')}。`,
  }),
  rule({
    cites: ['volume_delta_pct'],
    weight: 0.5,
    lean: (f) => f.volume_delta_pct / 5,
    en: (f) => `Taker buys minus sells are ${signed(f.volume_delta_pct)}% of the day's volume.`,
    zh: (f) => `主动买卖差占 24 小时成交量的 ${signed(f.volume_delta_pct)}%。`,
  }),
  rule({
    cites: ['support', 'resistance'],
    weight: 0,
    lean: () => 0,
    en: (f) => `Support is at ${level(f.support)} and resistance at ${level(f.resistance)}.`,
    zh: (f) => `支撑位 ${level(f.support)}，阻力位 ${level(f.resistance)}。`,
  }),
];

export function rsiSignal(rsi: number): string {
  return bySign(stretch(rsi), 'overbought', 'oversold', 'neutral');
}
