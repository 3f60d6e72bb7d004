import type { Position } from '../domain/account/account.js';
import { drawdownPct, equityOf, openProfitOf, openRiskPct, positionRiskOf } from '../domain/account/ledger.js';
import { FACTS } from '../domain/market/facts.js';
import { splitSymbol } from '../domain/market/instrument.js';
import type { Prediction } from '../domain/records/prediction.js';
import { openRiskCapPct } from '../domain/risk/budget.js';
import type { Settings } from '../domain/settings/settings.js';
import { TCA, TRADES } from '../ports/collections.js';
import type { Core } from '../steps/context.js';
import { readScoreboard } from '../steps/reflection/read-scoreboard.js';
import { readAccount } from '../steps/trading/account-item.js';
import type { OpenPosition, Overview, Row } from './page-data.js';

export type Records = Pick<Core, 'settings' | 'store' | 'clock'>;

export function rowOf({ calls, proposal, position, band_pct, speaker, ...row }: Prediction): Row {
  return row;
}

function openPositionOf(position: Position, settings: Settings): OpenPosition {
  const { id, symbol, side, quantity, openedAt, entryPrice, stops, stop, target, trails, mark } = position;
  const profit = openProfitOf(position).toNumber();
  const risk = positionRiskOf(position, settings);
  return {
    id,
    symbol,
    side,
    quantity,
    entryTime: openedAt,
    entryPrice,
    stops,
    stop,
    target,
    trails,
    mark,
    profit,
    risk,
  };
}

/** What the dashboard and the report have in common, with the newest `limit` trades and orders. */
export async function readOverview({ store, settings }: Records, limit: number): Promise<Overview> {
  const [account, scoreboard, trades, orders] = await Promise.all([
    readAccount(store),
    readScoreboard({ store, settings }),
    store.list(TRADES, { newestFirst: true, limit }),
    store.list(TCA, { newestFirst: true, limit }),
  ]);
  const { exchange, symbols, capital, language } = settings;
  const venue =
    exchange.id.length <= 3 ? exchange.id.toUpperCase() : exchange.id.replace(/^./, (first) => first.toUpperCase());
  return {
    title: `${venue} ${exchange.market}`,
    subtitle: '',
    mode: exchange.mode,
    symbols: [...new Set([...symbols, ...scoreboard.symbols])],
    currency: splitSymbol(symbols[0] ?? '').quote,
    redUp: language === 'zh',
    capital,
    equity: equityOf(account, settings).toNumber(),
    drawdownPct: drawdownPct(account, settings),
    openRiskPct: openRiskPct(account, settings),
    maxOpenRiskPct: openRiskCapPct(settings.risk),
    warnings: [],
    findings: [],
    figures: [],
    tables: [],
    positions: Object.values(account.positions).map((position) => openPositionOf(position, settings)),
    trades: trades.map(({ value }) => value),
    orders: orders.map(({ value }) => value),
    scoreboard,
    meanings: Object.assign({}, ...Object.values(FACTS)),
    spendToday: null,
  };
}
