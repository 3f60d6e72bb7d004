import { toDecimal } from '../decimal.js';
import { midPrice, type Quote } from '../market/instrument.js';
import { signOf } from '../risk/action.js';
import { stopPrice, trailedStop } from '../risk/stops.js';
import type { Settings } from '../settings/settings.js';
import { MINUTE_MS } from '../time.js';
import type { Position } from './account.js';
import { stopReason, withExit, withStopAt } from './position.js';

/** Shared by the symbols, to keep the account item small however long trends run. The first level always stays. */
const MOST_STOP_LEVELS = 2000;
/** Every new mark rewrites the whole account item, which a small move so soon after the last is not worth. */
const MARK_MOVE = 0.001;
const MARK_LIFE_MS = 15 * MINUTE_MS;

/** The candles that closed since the stop last trailed. */
export interface Closes {
  closes: number[];
  closeTime: number;
  atr: number | undefined;
}

function trailed(position: Position, { closes, closeTime, atr }: Closes, settings: Settings, now: number): Position {
  if (closeTime === position.trailedTo) return position;
  const { side, instrument } = position;
  const bestClose = closes.reduce((a, b) => (signOf(side) * (b - a) > 0 ? b : a), position.bestClose);
  const seen = { ...position, bestClose, trailedTo: closeTime };
  if (closes.length === 0 || !atr) return seen;
  const level = trailedStop(side, Number(position.stop), bestClose, atr, settings.risk);
  if (level === Number(position.stop)) return seen;
  const moved = withStopAt(seen, stopPrice(side, level, instrument.priceStep), now);
  const most = Math.max(2, MOST_STOP_LEVELS / settings.symbols.length);
  return moved.stops.length > most ? { ...moved, stops: moved.stops.toSpliced(1, 1) } : moved;
}

/** Marks the position, trails its stop and decides whether the price ends it. Returns its argument if nothing is new. */
export function reviewPosition(
  before: Position,
  quote: Quote,
  closes: Closes | null,
  settings: Settings,
  now: number,
): Position {
  const mark = midPrice(quote);
  const isFresh = Math.abs(mark / before.mark - 1) < MARK_MOVE && now - before.markedAt < MARK_LIFE_MS;
  const marked = isFresh || mark === before.mark ? before : { ...before, mark, markedAt: now };
  if (before.exit) return marked;
  const position = closes ? trailed(marked, closes, settings, now) : marked;
  const { id, side, target, trails, stop } = position;
  const price = side === 'long' ? quote.bid : quote.ask;
  if (!trails && target !== null && signOf(side) * (price - target) >= 0) {
    return withExit(position, 'target', { decisionId: id, time: now, price: toDecimal(target) });
  }
  // A resting stop gets some room to fire by itself. One that has not, or a new level that is already passed, is an exit.
  const roomBps = stop === before.stop ? settings.execution.maxSlippageBps : 0;
  if (signOf(side) * (1 - price / Number(stop)) * 10_000 < roomBps) return position;
  return withExit(position, stopReason(position, stop), {
    decisionId: id,
    time: now,
    price: stop,
  });
}
