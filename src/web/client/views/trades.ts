import type { Trade } from '../../../domain/records/trade.js';
import type { OpenPosition, Overview } from '../../page-data.js';
import { type Child, el, fill } from '../dom.js';
import { amount, counted, fixed, price, words } from '../format.js';
import type { Model, View } from '../model.js';
import { type Column, pager, table } from '../table.js';
import { card, gain, regimeLabel, sideBadge } from '../widgets.js';
import { symbolColumn, timeCell } from './decisions.js';

function openingColumns<T extends Trade | OpenPosition>(symbols: readonly string[]): Column<T>[] {
  return [
    { title: 'Opened', cell: ({ entryTime }) => timeCell(entryTime) },
    ...symbolColumn(symbols),
    { title: 'Side', cell: ({ side }) => sideBadge(side) },
    { title: 'Size', cell: ({ quantity }) => amount(quantity), style: 'wide num' },
    { title: 'Entry', cell: ({ entryPrice }) => price(entryPrice), style: 'wide num' },
  ];
}

export function positionsCard({ positions, symbols, currency }: Overview): Child {
  const columns: Column<OpenPosition>[] = [
    ...openingColumns(symbols),
    { title: 'Last price', cell: ({ mark }) => price(mark), style: 'wide num' },
    { title: 'Stop', cell: ({ stop }) => price(stop), style: symbols.length > 1 ? 'wide num' : 'num' },
    { title: 'At risk', cell: ({ risk }) => fixed(risk, 2), style: 'num' },
    { title: 'Target', cell: ({ target, trails }) => (trails ? 'Trailing stop' : price(target)), style: 'wide num' },
    { title: `Profit, ${currency}`, cell: ({ profit }) => gain(profit), style: 'num' },
  ];
  return (
    positions.length > 0 &&
    card(
      'Open positions',
      null,
      table('Open positions', columns, positions, ({ id }) => id),
    )
  );
}

export function tradesView(model: Model): View {
  const { symbols, currency } = model.overview;
  const columns: Column<Trade>[] = [
    ...openingColumns(symbols),
    { title: 'Exit', cell: ({ exitPrice }) => price(exitPrice), style: 'wide num' },
    { title: 'Closed', cell: ({ exitTime }) => timeCell(exitTime), style: 'wide' },
    { title: 'Ended by', cell: ({ exitReason }) => words(exitReason), style: 'wraps' },
    { title: 'Regime', cell: ({ regime }) => regimeLabel(regime), style: 'wide' },
    { title: 'Fees', cell: ({ fees }) => fixed(fees, 2), style: 'wide num' },
    { title: 'R', cell: ({ r }) => gain(r), style: 'wide num' },
    { title: `Profit, ${currency}`, cell: ({ pnl }) => gain(pnl), style: 'num' },
  ];
  const list = pager<Trade>('No trade has closed yet.', (trades) =>
    table('Closed trades', columns, trades, ({ id }) => id),
  );
  const [positions, total] = [el('div', 'stack'), el('span', 'muted')];
  return {
    element: el('div', 'stack', positions, card('Closed trades', total, list.element)),
    refresh() {
      const { trades, scoreboard } = model.overview;
      fill(positions, positionsCard(model.overview));
      const all = scoreboard.trades.count;
      fill(
        total,
        all > trades.length ? `The newest ${fixed(trades.length)} of ${fixed(all)}` : counted(trades.length, 'trade'),
      );
      list.show(trades);
    },
  };
}
