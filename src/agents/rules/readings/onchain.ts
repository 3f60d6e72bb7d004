import { millions, signed } from '../figures.js';
import { bySign, type Rule, rule } from '../rule.js';

export const ONCHAIN: readonly Rule[] = [
  rule({
    cites: ['exchange_netflow_7d_usd'],
    weight: 1,
    // Flows are often revised after publication, so they never count in full.
    lean: (f) => -0.5 * Math.sign(f.exchange_netflow_7d_usd),
    en: (f, lean) =>
      `A net ${millions(f.exchange_netflow_7d_usd)} ${lean > 0 ? 'left' : 'reached'} exchanges in 7 days (the stand-in for whale moves)${bySign(lean, ': fewer coins are ready to sell', ': more coins are ready to sell', '')}.`,
    zh: (f, lean) =>
      `7 日交易所净${lean > 0 ? '流出' : '流入'} ${millions(f.exchange_netflow_7d_usd)}（代替巨鲸动向）${bySign(lean, '，潜在抛压减少', '，潜在抛压增加', '')}。`,
  }),
  rule({
    cites: ['exchange_netflow_usd'],
    weight: 0.25,
    lean: (f) => -0.5 * Math.sign(f.exchange_netflow_usd),
    en: (f, lean) =>
      `The last day's net exchange ${lean > 0 ? 'outflow' : 'inflow'} was ${millions(f.exchange_netflow_usd)}.`,
    zh: (f, lean) => `最近一日交易所净${lean > 0 ? '流出' : '流入'} ${millions(f.exchange_netflow_usd)}。`,
  }),
  rule({
    cites: ['exchange_supply_change_30d_pct'],
    weight: 1,
    lean: (f) => -f.exchange_supply_change_30d_pct / 3,
    en: (f, lean) =>
      `Coins held at exchanges changed ${signed(f.exchange_supply_change_30d_pct)}% in 30 days${bySign(lean, ': holders are putting them away', ': supply is building', '')}.`,
    zh: (f, lean) =>
      `交易所存量 30 日变化 ${signed(f.exchange_supply_change_30d_pct)}%${bySign(lean, '，持币者在囤币', '，供给在累积', '')}。`,
  }),
  rule({
    cites: ['stablecoin_change_30d_pct'],
    weight: 1,
    lean: (f) => f.stablecoin_change_30d_pct / 3,
    en: (f, lean) =>
      `Stablecoin supply changed ${signed(f.stablecoin_change_30d_pct)}% in 30 days: buying power is ${bySign(lean, 'growing', 'shrinking', 'steady')}.`,
    zh: (f, lean) =>
      `稳定币供应 30 日变化 ${signed(f.stablecoin_change_30d_pct)}%，购买力${bySign(lean, '增加', '减少', '持平')}。`,
  }),
  rule({
    cites: ['open_interest_change_7d_pct'],
    weight: 0.5,
    lean: (f) => (f.open_interest_change_7d_pct > 15 ? -1 : 0),
    en: (f, lean) =>
      `Open interest changed ${signed(f.open_interest_change_7d_pct)}% in 7 days${lean < 0 ? ': leverage built that fast invites liquidations' : ''}.`,
    zh: (f, lean) =>
      `未平仓合约 7 日变化 ${signed(f.open_interest_change_7d_pct)}%${lean < 0 ? '，杠杆堆积过快，易引发清算' : ''}。`,
  }),
];
