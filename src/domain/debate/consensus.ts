import * as z from 'zod';
import { type Analysis, isReport } from './replies.js';
import { SIGNALS } from './roles.js';

export const consensusSchema = z.object({
  recommendation: z.enum(SIGNALS),
  votes: z.record(z.enum(SIGNALS), z.number()),
  /** The mean over everyone who voted; 0 when nobody did. */
  confidence: z.number(),
  conflicting: z.boolean(),
});
export type Consensus = z.infer<typeof consensusSchema>;

/** Analysts conflict unless unanimous. The most votes win, and a tie is HOLD. The absent have no vote. */
export function consensusOf(analyses: readonly Analysis[]): Consensus {
  const votes = { BUY: 0, SELL: 0, HOLD: 0 };
  let confidenceSum = 0;
  for (const analysis of analyses) {
    if (!isReport(analysis)) continue;
    votes[analysis.recommendation] += 1;
    confidenceSum += analysis.confidence;
  }
  const { BUY, SELL, HOLD } = votes;
  const voters = BUY + SELL + HOLD;
  return {
    recommendation: BUY > Math.max(SELL, HOLD) ? 'BUY' : SELL > Math.max(BUY, HOLD) ? 'SELL' : 'HOLD',
    votes,
    confidence: voters === 0 ? 0 : Math.round((10 * confidenceSum) / voters) / 10,
    conflicting: Math.max(BUY, SELL, HOLD) < voters,
  };
}
