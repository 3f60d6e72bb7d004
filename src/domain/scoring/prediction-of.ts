import { consensusOf } from '../debate/consensus.js';
import { isReport, type Verdict } from '../debate/replies.js';
import type { Decision } from '../records/decision.js';
import type { Call, Prediction } from '../records/prediction.js';
import type { Settings } from '../settings/settings.js';
import { flatBandPct } from './horizon.js';

function callsOf(
  { analysts, guests, consensus, bull, bear }: Decision,
  verdict: Verdict,
  rules: Verdict,
): Record<string, Call> {
  const judge = { signal: verdict.signal, confidence: verdict.confidence };
  const calls: Record<string, Call> = {
    judge,
    rules: rules === verdict ? judge : { signal: rules.signal, confidence: rules.confidence },
  };
  if (consensus) calls.vote = { signal: consensus.recommendation, confidence: consensus.confidence };
  if (bull) calls.bull = { signal: 'BUY', confidence: bull.confidence };
  if (bear) calls.bear = { signal: 'SELL', confidence: bear.confidence };
  for (const role in analysts) {
    const analysis = analysts[role as keyof typeof analysts];
    if (isReport(analysis)) calls[role] = { signal: analysis.recommendation, confidence: analysis.confidence };
  }
  if (guests.length > 0) {
    const { recommendation, confidence } = consensusOf(guests);
    calls.guests = { signal: recommendation, confidence };
  }
  return calls;
}

/** Whether an order may have opened a position, even though the run could not tell. */
export function mayHaveEntered({ action, status, verdict, briefing }: Decision): boolean {
  if (action.kind === 'enter' || action.code === 'entry_unresolved') return true;
  return status === 'failed' && verdict !== null && verdict.signal !== 'HOLD' && !briefing?.position;
}

/** `rules` is what the rules committee would have ruled, or null where no judge ruled. */
export function predictionOf(decision: Decision, rules: Verdict | null, settings: Settings): Prediction {
  const { briefing, action, status } = decision;
  const failed = status === 'failed';
  const verdict = failed ? null : decision.verdict;
  const unscorable = (failed || !briefing) && !mayHaveEntered(decision);
  return {
    id: decision.id,
    symbol: decision.symbol,
    time: decision.asOf,
    status,
    regime: briefing ? briefing.snapshot.regime.name : null,
    price: briefing ? briefing.price : null,
    signal: failed ? null : (verdict?.signal ?? 'HOLD'),
    confidence: verdict ? verdict.confidence : null,
    reason: verdict?.reason ?? decision.error ?? action.message,
    speaker: verdict ? verdict.speaker : null,
    action: action.kind,
    code: action.code,
    proposal: action.proposal,
    position: briefing?.position ? briefing.position.side : null,
    calls: verdict && rules ? callsOf(decision, verdict, rules) : {},
    costUsd: decision.usage.costUsd,
    band_pct: briefing ? flatBandPct(briefing.snapshot, settings) : 0,
    move_pct: null,
    actual_outcome: unscorable ? 'void' : 'pending',
    pnl: unscorable ? '0' : null,
    r: null,
  };
}
