import type { Account, Lock, Position } from '../../domain/account/account.js';
import { hasRestingStop, healthOf } from '../../domain/account/health.js';
import {
  drawdownPct,
  equityOf,
  exposureOf,
  openProfitOf,
  openRiskOf,
  openRiskPct,
  positionRiskOf,
  profitOf,
} from '../../domain/account/ledger.js';
import { passTime } from '../../domain/account/protections.js';
import { type Decimal, dec, toDecimal } from '../../domain/decimal.js';
import { pendingOrder, type SymbolState } from '../../domain/orders/symbol-state.js';
import { claimedAt, isUnresolved, type TrackedOrder } from '../../domain/orders/tracked-order.js';
import type { Prediction } from '../../domain/records/prediction.js';
import type { ExitReason, Trade } from '../../domain/records/trade.js';
import { openRiskCapPct } from '../../domain/risk/budget.js';
import type { Scoreboard } from '../../domain/scoring/scoreboard.js';
import type { Settings } from '../../domain/settings/settings.js';
import { isoTime } from '../../domain/time.js';
import { PREDICTIONS, TRADES } from '../../ports/collections.js';
import { type AlertStatus, readWaitingAlerts } from '../chat/read-waiting-alerts.js';
import type { Core } from '../context.js';
import { type DaySpend, readSpend } from '../models/budget.js';
import { readScoreboard } from '../reflection/read-scoreboard.js';
import { readAccount } from './account-item.js';

const TRADES_SHOWN = 5;

type PositionStatus = Pick<
  Position,
  'id' | 'symbol' | 'side' | 'quantity' | 'entryPrice' | 'stop' | 'target' | 'trails' | 'mark' | 'reason'
> & { openedAt: string; markedAt: string; pnl: Decimal; risk: Decimal; stopRests: boolean; closing: ExitReason | null };

type TradeJson = Omit<Trade, 'entryTime' | 'exitTime' | 'stops'> & { entryTime: string; exitTime: string };

export interface Status {
  account: string;
  asOf: string;
  exchange: Pick<Settings['exchange'], 'id' | 'market' | 'mode'>;
  symbols: string[];
  paused: boolean;
  /** What `realised` is in. Null before the first fill. */
  currency: string | null;
  capital: Decimal;
  equity: Decimal;
  realised: Decimal;
  /** Since midnight in the schedule's zone. */
  today: Decimal;
  exposure: Decimal;
  /** What positions and pending entries lose from their entries to their stops, costs included. */
  openRisk: Decimal;
  openRiskPct: number;
  /** Null where there is no such limit. */
  maxOpenRiskPct: number | null;
  maxPositions: number | null;
  drawdownPct: number;
  positions: PositionStatus[];
  /** Every order but the stops that rest. */
  orders: (Pick<TrackedOrder, 'clientId' | 'symbol' | 'purpose' | 'side' | 'quantity'> & {
    claimedAt: string;
    unresolved: boolean;
  })[];
  locks: (Omit<Lock, 'until'> & { until: string | null })[];
  cooldowns: { symbol: string; until: string }[];
  dust: { symbol: string; quantity: Decimal }[];
  /** Positions and orders on which the exchange could not report at the last try. */
  unreachable: { symbol: string; why: NonNullable<SymbolState['unreachable']> }[];
  /** The latest to be opened, newest first. */
  trades: TradeJson[];
  lastDecision: (Pick<Prediction, 'id' | 'symbol' | 'status' | 'signal' | 'action' | 'code'> & { time: string }) | null;
  /** Those that a chat channel has not taken yet. */
  alerts: AlertStatus[];
  modelSpend: DaySpend;
  scoreboard: Scoreboard;
}

export function tradeJson({ stops: _stops, ...trade }: Trade): TradeJson {
  return { ...trade, entryTime: isoTime(trade.entryTime), exitTime: isoTime(trade.exitTime) };
}

function amountOf(value: number): Decimal {
  return dec(value).round(8).toFixed();
}

function positionStatus(account: Account, position: Position, settings: Settings): PositionStatus {
  const { id, symbol, side, quantity, entryPrice, stop, target, trails, mark, reason } = position;
  return {
    ...{ id, symbol, side, quantity, entryPrice, stop, target, trails, mark, reason },
    openedAt: isoTime(position.openedAt),
    markedAt: isoTime(position.markedAt),
    pnl: openProfitOf(position).toFixed(),
    risk: amountOf(positionRiskOf(position, settings)),
    stopRests: hasRestingStop(account, symbol),
    closing: position.exit?.reason ?? null,
  };
}

type BySymbol = Pick<Status, 'orders' | 'cooldowns' | 'dust' | 'unreachable'>;

function symbolsStatus(account: Account, now: number): BySymbol {
  const status: BySymbol = { orders: [], cooldowns: [], dust: [], unreachable: [] };
  for (const [symbol, state] of Object.entries(account.symbols)) {
    const { cooldownUntil, dust, unreachable: why } = state;
    const order = pendingOrder(state);
    if (why) status.unreachable.push({ symbol, why });
    if (order) {
      const { clientId, purpose, side, quantity } = order;
      const age = { claimedAt: isoTime(claimedAt(order)), unresolved: isUnresolved(order, now) };
      status.orders.push({ clientId, symbol, purpose, side, quantity, ...age });
    }
    if (now < cooldownUntil) status.cooldowns.push({ symbol, until: isoTime(cooldownUntil) });
    if (Number(dust) !== 0) status.dust.push({ symbol, quantity: dust });
  }
  return status;
}

function decisionStatus({ id, symbol, status, signal, action, code, time }: Prediction): Status['lastDecision'] {
  return { id, symbol, status, signal, action, code, time: isoTime(time) };
}

/** The account as last reconciled. It asks no exchange, writes nothing, and reads the same few items however old. */
export async function readStatus(core: Core): Promise<Status> {
  const { store, settings, clock } = core;
  const [stored, trades, [last], modelSpend, scoreboard, alerts] = await Promise.all([
    readAccount(store),
    store.list(TRADES, { limit: TRADES_SHOWN, newestFirst: true }),
    store.list(PREDICTIONS, { limit: 1, newestFirst: true }),
    readSpend(core),
    readScoreboard(core),
    readWaitingAlerts(core),
  ]);
  const now = clock.now();
  const account = passTime(stored, settings, now);
  const { id, market, mode } = settings.exchange;
  return {
    account: core.accountKey,
    asOf: isoTime(now),
    exchange: { id, market, mode },
    symbols: settings.symbols,
    paused: account.paused !== false,
    currency: account.currency,
    capital: toDecimal(settings.capital),
    equity: equityOf(account, settings).toFixed(),
    realised: account.realised,
    today: profitOf(account).minus(account.day.startProfit).round(8).toFixed(),
    exposure: exposureOf(account).toFixed(),
    openRisk: amountOf(openRiskOf(account, settings)),
    openRiskPct: openRiskPct(account, settings),
    maxOpenRiskPct: openRiskCapPct(settings.risk),
    maxPositions: settings.risk.maxPositions ?? null,
    drawdownPct: drawdownPct(account, settings),
    positions: Object.values(account.positions).map((position) => positionStatus(account, position, settings)),
    locks: healthOf(account, now).locks.map((lock) => ({
      ...lock,
      until: lock.until === null ? null : isoTime(lock.until),
    })),
    ...symbolsStatus(account, now),
    trades: trades.map(({ value }) => tradeJson(value)),
    lastDecision: last ? decisionStatus(last.value) : null,
    alerts,
    modelSpend,
    scoreboard,
  };
}
