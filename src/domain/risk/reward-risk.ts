import type { Settings } from '../settings/settings.js';

/** Fees and slippage in and out, as a share of the price. */
export function roundTripCost({ feeBps, slippageBps }: Settings['exchange']): number {
  return (2 * (feeBps + slippageBps)) / 10_000;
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
