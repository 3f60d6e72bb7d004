import * as z from 'zod';
import { type Candle, candleEnd, type Timeframe } from '../market/candle.js';
import { stopFill, targetFill } from '../market/candle-fills.js';
import type { Observation } from '../market/history.js';
import type { Prediction } from '../records/prediction.js';
import { proposalSchema, signOf } from '../risk/action.js';
import { roundTripCost } from '../risk/reward-risk.js';
import { trailedStop } from '../risk/stops.js';
import type { Settings } from '../settings/settings.js';
import { DAY_MS } from '../time.js';

/** A shadow trade that nothing ends would keep its gate from ever being scored again. */
const MAX_LIFE_MS = 90 * DAY_MS;

/** Only what Kelly itself refused may change Kelly: the other gates' trades would never be taken at any size. */
export const KELLY_GATE = 'no_edge';

/** An entry that a gate refused, followed as if it had been taken. */
export const shadowTradeSchema = z.object({
  id: z.string(),
  code: z.string(),
  proposal: proposalSchema,
  openedAt: z.number(),
  stop: z.number(),
  bestClose: z.number(),
  /** Candles that closed by this time have been seen. */
  checkedTo: z.number(),
  /** Set once a later decision has ended it. Its stop is still checked up to that time. */
  ending: z.object({ time: z.number(), price: z.number() }).nullable(),
});
export type ShadowTrade = z.infer<typeof shadowTradeSchema>;

/** Null where no entry was refused, or where its levels describe no trade. */
export function shadowTradeOf({ id, code, action, proposal, position, time }: Prediction): ShadowTrade | null {
  if (action !== 'hold' || !proposal || position) return null;
  const { side, price, stop, target, trails } = proposal;
  const canEnd = target === null ? trails : signOf(side) * (target - price) > 0;
  if (!canEnd || stop <= 0 || stop === price) return null;
  return { id, code, proposal, openedAt: time, stop, bestClose: price, checkedTo: time, ending: null };
}

/**
 * A verdict for the other side ends a shadow trade as it would a real one. So does a real entry, since the gate has
 * then cost only the delay; but Kelly must learn from whole trades.
 */
export function hearDecision(shadow: ShadowTrade, prediction: Prediction, settings: Settings): ShadowTrade {
  const { signal, confidence, time, price, action } = prediction;
  const against = signal === (shadow.proposal.side === 'long' ? 'SELL' : 'BUY');
  if (shadow.ending || price === null || time <= shadow.openedAt) return shadow;
  const ruledOut = against && (confidence ?? 0) >= settings.risk.minConfidence;
  const overtaken = action === 'enter' && shadow.code !== KELLY_GATE;
  return ruledOut || overtaken ? { ...shadow, ending: { time, price } } : shadow;
}

/** What the market did since a shadow trade was last checked. */
export interface Tape {
  path: { timeframe: Timeframe; candles: readonly Candle[] };
  /** The decision candles, and the ATR at the newest. */
  closed: { timeframe: Timeframe; candles: readonly Candle[] };
  atr: number | undefined;
  /** The daily trend, 1 or -1, where the judge is known to end a trade against it. Otherwise 0. */
  trend: number;
}

export interface ShadowExit {
  time: number;
  price: number;
}

/** As in a backtest, the stop wins a candle that touches both levels. */
function exitPrice(
  { proposal: { side, target, trails } }: ShadowTrade,
  stop: number,
  candle: Candle,
): number | undefined {
  return stopFill(signOf(side), stop, candle) ?? targetFill(signOf(side), trails ? null : target, candle);
}

export function followShadow(shadow: ShadowTrade, tape: Tape, settings: Settings): ShadowTrade | ShadowExit {
  const { proposal, ending, openedAt } = shadow;
  const { path, closed, atr, trend } = tape;
  let { stop, bestClose, checkedTo } = shadow;
  let next = 0;
  for (const candle of path.candles) {
    const time = candleEnd(candle.time, path.timeframe);
    if (time <= checkedTo) continue;
    if (ending && candle.time >= ending.time) break;
    const price = exitPrice(shadow, stop, candle);
    if (price !== undefined) return { time, price };
    if (time - openedAt >= MAX_LIFE_MS) return { time, price: candle.close };
    for (let bar = closed.candles[next]; bar && proposal.trails; bar = closed.candles[++next]) {
      const closeTime = candleEnd(bar.time, closed.timeframe);
      if (closeTime > time) break;
      if (closeTime <= shadow.checkedTo || atr === undefined) continue;
      bestClose = proposal.side === 'long' ? Math.max(bestClose, bar.close) : Math.min(bestClose, bar.close);
      stop = trailedStop(proposal.side, stop, bestClose, atr, settings.risk);
    }
    checkedTo = time;
  }
  const last = path.candles.at(-1);
  if (ending || !last || checkedTo === shadow.checkedTo) return ending ?? shadow;
  if (proposal.trails && trend === -signOf(proposal.side)) return { time: checkedTo, price: last.close };
  return { ...shadow, stop, bestClose, checkedTo };
}

/** The result in multiples of the risk at entry, after fees, slippage and funding. */
export function shadowResult(
  { proposal }: ShadowTrade,
  exit: ShadowExit,
  funding: readonly Observation[],
  settings: Settings,
): number {
  const { side, price, stop } = proposal;
  const cost = roundTripCost(settings.exchange);
  const paid = funding.reduce((sum, { value }) => sum + value, 0);
  const gain = signOf(side) * (exit.price / price - 1 - paid) - cost;
  return Math.round((10_000 * gain) / Math.abs(1 - stop / price)) / 10_000;
}
