import type { Settings } from '../settings/settings.js';
import { type Side, signOf } from './action.js';

/** Fees and slippage in and out, as a share of the price. */
export function roundTripCost({ feeBps, slippageBps }: Settings['exchange']): number {
  return (2 * (feeBps + slippageBps)) / 10_000;
}

/**
 * What one coin loses from its entry to its stop. The costs are counted on the higher of the two prices, so that they
 * are never too low. A stop that has locked in a profit risks nothing, and makes no room for other trades either.
 */
export function lossAtStop(side: Side, entry: number, stop: number, exchange: Settings['exchange']): number {
  return Math.max(0, signOf(side) * (entry - stop) + roundTripCost(exchange) * Math.max(entry, stop));
}

/** Both distances are shares of the price. A far target is counted only so far, so naming one buys nothing. */
export function rewardRisk(reward: number, stop: number, settings: Settings): number {
  const cost = roundTripCost(settings.exchange);
  return (Math.min(reward, settings.risk.maxRewardStops * stop) - cost) / (stop + cost);
}

/** The nearest target that passes the reward/risk gate, as a share of the price. */
export function leastReward(stop: number, settings: Settings): number {
  const cost = roundTripCost(settings.exchange);
  return settings.risk.minRewardRisk * (stop + cost) + cost;
}
