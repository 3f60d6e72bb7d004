import { type Decimal, dec, roundToStep } from '../decimal.js';
import type { RegimeName } from '../market/snapshot.js';
import type { Settings } from '../settings/settings.js';
import { type EntryIntent, type Proposal, type Side, signOf } from './action.js';
import { tierFor } from './sizing-table.js';

/** The distance to an entry's stop, as a share of the price. Code sets it, never a model. */
export function stopShare(
  { confidence, regime, atr }: Pick<EntryIntent, 'confidence' | 'regime' | 'atr'>,
  price: number,
  risk: Settings['risk'],
): number {
  const fromTable = tierFor(confidence, risk).stopPct / 100;
  if (risk.profile === 'table') return fromTable;
  return Math.max(fromTable, (risk.stopAtr * atr) / price) * (regime === 'VOLATILE' ? risk.volatileStop : 1);
}

/** A trend trade has no take-profit and needs no target: a trailing stop ends it. */
export function isTrendTrade(regime: RegimeName, { profile }: Settings['risk']): boolean {
  return profile === 'adaptive' && (regime === 'TRENDING' || regime === 'VOLATILE');
}

/** The levels at which an intent would trade at this price. */
export function propose(intent: EntryIntent, price: number, risk: Settings['risk']): Proposal {
  const { side, target, regime } = intent;
  const stop = price * (1 - signOf(side) * stopShare(intent, price, risk));
  return { side, price, stop, target, trails: isTrendTrade(regime, risk) };
}

/** A stop on the exchange's price grid. It is rounded towards the price, so rounding never adds risk. */
export function stopPrice(side: Side, level: number, priceStep: Decimal): Decimal {
  return roundToStep(dec(level.toPrecision(12)), priceStep, side === 'long' ? 'up' : 'down').toFixed();
}

/** A trend trade's stop after a closed candle: some ATRs behind the best close since entry. It never loosens. */
export function trailedStop(side: Side, stop: number, bestClose: number, atr: number, risk: Settings['risk']): number {
  const trailed = bestClose - signOf(side) * risk.trailAtr * atr;
  return side === 'long' ? Math.max(stop, trailed) : Math.min(stop, trailed);
}
