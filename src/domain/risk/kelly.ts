const PRIOR_TRADES = 30;
/** Stated confidence is no evidence of a win rate above this. */
const PRIOR_WIN_RATE_CAP = 0.5;

export interface Kelly {
  winRate: number;
  payoff: number;
  /** The full-Kelly share of equity to put at risk. Zero or less means no edge. */
  share: number;
}

/** Blends scored trades, in multiples of their risk after costs, with a prior made of this verdict. */
export function kelly(results: readonly { r: number }[], confidence: number, plannedRewardRisk: number): Kelly {
  let wins = PRIOR_TRADES * Math.min(confidence / 100, PRIOR_WIN_RATE_CAP);
  let losses = PRIOR_TRADES - wins;
  let won = wins * plannedRewardRisk;
  let lost = losses;
  for (const { r } of results) {
    if (r > 0) {
      wins++;
      won += r;
    } else {
      losses++;
      lost -= r;
    }
  }
  const winRate = wins / (wins + losses);
  const payoff = won / wins / (lost / losses);
  return { winRate, payoff, share: payoff > 0 ? winRate - (1 - winRate) / payoff : 0 };
}
