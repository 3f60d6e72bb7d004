import { level, oneDecimal, signed } from '../figures.js';
import { bySign, type Rule, rule } from '../rule.js';

const SHALLOW_DRAWDOWN_PCT = 10;

/** Here a positive lean means that there is room to take risk, whichever way the trade goes. */
export const RISK: readonly Rule[] = [
  rule({
    cites: ['volatility_ratio'],
    weight: 2,
    lean: (f, regime) => (regime.name === 'VOLATILE' ? -1 : 3 * (1.4 - f.volatility_ratio)),
    en: (f, lean) =>
      `Volatility is ${oneDecimal(f.volatility_ratio)} times its median, so ${lean > 0 ? 'a stop can sit outside the noise' : 'stops are easily swept'}.`,
    zh: (f, lean) =>
      `波动率为中位数的 ${oneDecimal(f.volatility_ratio)} 倍，${lean > 0 ? '止损可设在噪声之外' : '止损容易被扫'}。`,
  }),
  rule({
    cites: ['atr_pct'],
    weight: 0,
    lean: () => 0,
    en: (f) => `A candle's usual range (ATR) is ${oneDecimal(f.atr_pct)}% of price.`,
    zh: (f) => `单根 K 线的平均波幅（ATR）为价格的 ${oneDecimal(f.atr_pct)}%。`,
  }),
  rule({
    cites: ['drawdown_pct'],
    weight: 1,
    lean: (f) => (f.drawdown_pct > SHALLOW_DRAWDOWN_PCT ? -1 : 0),
    en: (f, lean) =>
      `The account is ${oneDecimal(f.drawdown_pct)}% below its peak${lean < 0 ? ', which calls for care' : ''}.`,
    zh: (f, lean) => `账户较峰值回撤 ${oneDecimal(f.drawdown_pct)}%${lean < 0 ? '，应谨慎' : ''}。`,
  }),
  rule({
    cites: ['exposure_pct'],
    weight: 0,
    lean: () => 0,
    en: (f) => `Exposure is ${Math.round(f.exposure_pct)}% of equity.`,
    zh: (f) => `风险敞口为权益的 ${Math.round(f.exposure_pct)}%。`,
  }),
  rule({
    cites: ['position_entry', 'position_stop', 'position_pnl_pct'],
    weight: 0,
    lean: (f) => f.position_pnl_pct,
    en: (f, lean) =>
      `The position from ${level(f.position_entry)} is ${bySign(lean, 'ahead', 'behind', 'flat')} at ${signed(f.position_pnl_pct)}%, with its stop at ${level(f.position_stop)}.`,
    zh: (f) =>
      `持仓开仓价 ${level(f.position_entry)}，浮动盈亏 ${signed(f.position_pnl_pct)}%，止损位 ${level(f.position_stop)}。`,
  }),
];
