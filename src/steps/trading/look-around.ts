import type { Position } from '../../domain/account/account.js';
import { type Instrument, isSameInstrument } from '../../domain/market/instrument.js';
import { type HandStop, handStops, tightestStop } from '../../domain/orders/hand-stops.js';
import { isShared } from '../../domain/orders/hand-trades.js';
import type { OrderWorker, Trading } from './order-worker.js';

/** What the position would fetch now. An order never waits for this, so the mark stands in for a quote that fails. */
export function closingPrice({ market }: Trading, { symbol, side, mark }: Position): Promise<number> {
  return market.quote(symbol).then(
    ({ bid, ask }) => (side === 'long' ? bid : ask),
    () => mark,
  );
}

/** Reads the exchange's rules anew, and returns them if they are no longer the position's. */
export async function changedRules({ context, symbol, position }: OrderWorker): Promise<Instrument | undefined> {
  const rules = await context.market.instrument(symbol, true).catch(() => undefined);
  return rules && position && !isSameInstrument(rules, position.instrument) ? rules : undefined;
}

export async function findHandStop(
  { context, state }: OrderWorker,
  position: Position,
  coinsLocked = false,
): Promise<HandStop | undefined> {
  const orders = await context.exchange.openOrders(position.symbol, true);
  const stops = handStops(position, orders, coinsLocked && !isShared(position, state.dust));
  return stops.length > 0 ? tightestStop(position, stops, await closingPrice(context, position)) : undefined;
}
