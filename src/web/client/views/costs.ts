import type { Tca } from '../../../domain/records/tca.js';
import { isoDate } from '../../../domain/time.js';
import type { Figure, Overview, Row } from '../../page-data.js';
import { type Child, el, fill } from '../dom.js';
import { counted, dollars, fixed, NONE, percent, price, signed, words } from '../format.js';
import type { Model, View } from '../model.js';
import { type Column, pager, table } from '../table.js';
import { card, empty, meter, note, tiles } from '../widgets.js';
import { symbolColumn, timeCell } from './decisions.js';

const PERIODS_SHOWN = 31;

interface Spend {
  period: string;
  decisions: number;
  usd: number;
}

function sum<T>(items: readonly T[], value: (item: T) => number): number {
  return items.reduce((total, item) => total + value(item), 0);
}

function costFigures({ orders, trades, currency }: Overview, rows: readonly Row[]): Figure[] {
  const filled = orders.filter(({ fillPrice }) => fillPrice !== null);
  const value = ({ quantity, fillPrice }: Tca): number => Number(quantity) * Number(fillPrice);
  const turnover = sum(filled, value);
  const paid = (bps: (order: Tca) => number): Pick<Figure, 'value' | 'note'> => {
    const cost = sum(filled, (order) => (value(order) * bps(order)) / 10_000);
    return {
      value: turnover > 0 ? `${fixed((10_000 * cost) / turnover, 1)} bps` : NONE,
      note: `${fixed(cost, 2)} ${currency}`,
    };
  };
  const spend = sum(rows, ({ costUsd }) => Number(costUsd));
  return [
    { label: `Traded, ${currency}`, value: fixed(turnover), note: `in ${counted(filled.length, 'order')}` },
    { label: 'Fees', ...paid((order) => (10_000 * Number(order.fee)) / (value(order) || 1)) },
    { label: 'Slippage', ...paid(({ slippageBps }) => slippageBps) },
    { label: 'Delay', ...paid(({ delayCostBps }) => delayCostBps) },
    {
      label: `Funding paid, ${currency}`,
      value: fixed(-sum(trades, ({ funding }) => Number(funding)), 2),
      note: `in ${counted(trades.length, 'trade')}`,
    },
    { label: 'Models', value: dollars(spend), note: `in ${counted(rows.length, 'decision')}` },
  ];
}

function spendBy(rows: readonly Row[], periodOf: (time: number) => string): Spend[] {
  const periods = new Map<string, Spend>();
  for (const { time, costUsd } of rows) {
    const period = periodOf(time);
    const { decisions, usd } = periods.get(period) ?? { decisions: 0, usd: 0 };
    periods.set(period, { period, decisions: decisions + 1, usd: usd + Number(costUsd) });
  }
  return [...periods.values()];
}

function spendCard({ spendToday: today }: Overview, rows: readonly Row[]): Child {
  const budget =
    today &&
    `Today: ${dollars(today.costUsd)} of ${dollars(today.limitUsd)}, ${fixed(today.calls)} of ${fixed(today.limitCalls)} calls`;
  const aside = budget && el('span', 'muted', budget);
  if (rows.every(({ costUsd }) => Number(costUsd) === 0))
    return card('Model spend', aside, empty('No decision has cost anything in model calls.'));
  const days = spendBy(rows, isoDate);
  const daily = days.length <= 2 * PERIODS_SHOWN;
  const periods = (daily ? days : spendBy(rows, (time) => isoDate(time).slice(0, 7))).slice(0, PERIODS_SHOWN);
  const most = Math.max(...periods.map(({ usd }) => usd));
  const columns: Column<Spend>[] = [
    { title: daily ? 'Day' : 'Month', cell: ({ period }) => period },
    { title: 'Decisions', cell: ({ decisions }) => fixed(decisions), style: 'num' },
    { title: 'Each', cell: ({ usd, decisions }) => dollars(usd / decisions), style: 'num' },
    { title: 'Spent', cell: ({ usd }) => dollars(usd), style: 'num' },
    { title: 'Share', cell: ({ usd }) => meter(usd / most), style: 'wide bar' },
  ];
  return card('Model spend', aside, table('Model spend', columns, periods));
}

export function costsView(model: Model): View {
  const columns: Column<Tca>[] = [
    { title: 'Time', cell: ({ time }) => timeCell(time) },
    ...symbolColumn(model.overview.symbols),
    { title: 'Order', cell: ({ purpose, side }) => [words(purpose), el('span', 'muted', ` ${side}`)] },
    { title: 'Decided at', cell: ({ decisionPrice }) => price(decisionPrice), style: 'wide num' },
    { title: 'Sent at', cell: ({ arrivalPrice }) => price(arrivalPrice), style: 'wide num' },
    { title: 'Filled at', cell: ({ fillPrice }) => price(fillPrice), style: 'wide num' },
    { title: 'Filled', cell: ({ filledShare }) => percent(100 * filledShare), style: 'wide num' },
    { title: 'Delay', cell: ({ delayCostBps }) => signed(delayCostBps, 1), style: 'num' },
    { title: 'Slippage', cell: ({ slippageBps }) => signed(slippageBps, 1), style: 'num' },
    { title: 'Fee', cell: ({ fee }) => fixed(fee, 2), style: 'num' },
  ];
  const list = pager<Tca>('No order has been placed yet.', (orders) => [
    table('Orders', columns, orders, ({ decisionId }) => decisionId),
    note(
      'Delay is the price’s move between decision and order, and slippage its move from there to the fill. Both are in basis points, and a positive number is a cost.',
    ),
  ]);
  const above = el('div', 'stack');
  return {
    element: el('div', 'stack', above, card('Trading costs', null, list.element)),
    refresh() {
      fill(above, tiles(costFigures(model.overview, model.rows), true), spendCard(model.overview, model.rows));
      list.show(model.overview.orders);
    },
  };
}
