import type { Position } from '../../domain/account/account.js';
import { UnlistedError } from '../../domain/errors.js';
import { type Instrument, isSameInstrument } from '../../domain/market/instrument.js';
import { type HandStop, handStops, tightestStop } from '../../domain/orders/hand-stops.js';
import type { OpenOrder } from '../../domain/orders/order.js';
import type { OrderWorker, Trading } from './order-worker.js';

/** What the position would fetch now. An order never waits for this, so the mark stands in for a quote that fails. */
export function closingPrice({ market }: Trading, { symbol, side, mark }: Position): Promise<number> {
  return market.quote(symbol).then(
    ({ bid, ask }) => (side === 'long' ? bid : ask),
    () => mark,
  );
}

/** Reads the exchange's rules anew, and returns them if they are no longer the position's. A halt is thrown. */
export async function changedRules({ context, symbol, position }: OrderWorker): Promise<Instrument | undefined> {
  const rules = await context.market.instrument(symbol, true).catch((error: unknown) => {
    if (position && error instanceof UnlistedError) throw error;
  });
  return rules && position && !isSameInstrument(rules, position.instrument) ? rules : undefined;
}

export async function pickHandStop(
  { context, state }: OrderWorker,
  position: Position,
  orders: OpenOrder[],
  locked = false,
): Promise<HandStop | undefined> {
  const stops = handStops(position, orders, state.dust, locked);
  return stops.length > 0 ? tightestStop(position, stops, await closingPrice(context, position)) : undefined;
}
