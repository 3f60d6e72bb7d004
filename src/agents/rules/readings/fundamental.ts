import { oneDecimal, signed } from '../figures.js';
import { bySign, type Rule, rule } from '../rule.js';

export const FUNDAMENTAL: readonly Rule[] = [
  rule({
    cites: ['mvrv'],
    weight: 1.5,
    lean: (f) => (f.mvrv < 1 ? 1 : f.mvrv > 3 ? -1 : 0),
    en: (f, lean) =>
      `MVRV is ${Math.round(f.mvrv * 100) / 100}: ${bySign(lean, "price is below holders' average cost", 'holders sit on profits that they tend to take', 'neither cheap nor dear')}.`,
    zh: (f, lean) =>
      `MVRV 为 ${Math.round(f.mvrv * 100) / 100}，${bySign(lean, '价格低于持币者平均成本', '持币者浮盈丰厚，易获利了结', '估值适中')}。`,
  }),
  rule({
    cites: ['active_addresses_change_30d_pct'],
    weight: 1,
    lean: (f) => f.active_addresses_change_30d_pct / 10,
    en: (f, lean) =>
      `Active addresses changed ${signed(f.active_addresses_change_30d_pct)}% in 30 days${bySign(lean, ': the network is drawing users', ': the network is losing users', '')}.`,
    zh: (f, lean) =>
      `活跃地址 30 日变化 ${signed(f.active_addresses_change_30d_pct)}%${bySign(lean, '，用户在增加', '，用户在流失', '')}。`,
  }),
  rule({
    cites: ['transactions_change_30d_pct'],
    weight: 0.5,
    lean: (f) => f.transactions_change_30d_pct / 15,
    en: (f, lean) =>
      `Transactions changed ${signed(f.transactions_change_30d_pct)}% in 30 days${bySign(lean, ': demand for the chain is rising', ': demand for the chain is fading', '')}.`,
    zh: (f, lean) =>
      `交易笔数 30 日变化 ${signed(f.transactions_change_30d_pct)}%${bySign(lean, '，链上需求上升', '，链上需求下降', '')}。`,
  }),
  rule({
    cites: ['hash_rate_change_30d_pct'],
    weight: 0.5,
    lean: (f) => f.hash_rate_change_30d_pct / 10,
    en: (f, lean) =>
      `Hash rate changed ${signed(f.hash_rate_change_30d_pct)}% in 30 days${bySign(lean, ': miners are investing', ': miners are switching off', '')}.`,
    zh: (f, lean) =>
      `算力 30 日变化 ${signed(f.hash_rate_change_30d_pct)}%${bySign(lean, '，矿工在扩张', '，矿工在收缩', '')}。`,
  }),
  rule({
    // Rising dominance helps Bitcoin and hurts other coins, so it is context and casts no vote.
    cites: ['btc_dominance_pct'],
    weight: 0,
    lean: () => 0,
    en: (f) => `Bitcoin's dominance is ${oneDecimal(f.btc_dominance_pct)}%.`,
    zh: (f) => `比特币市值占比为 ${oneDecimal(f.btc_dominance_pct)}%。`,
  }),
];
