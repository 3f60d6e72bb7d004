import { REGIMES, type RegimeName } from '../market/snapshot.js';
import { CALLERS, type CalibrationBin, type Caller, type CallScore, calibration, callScore } from './call-totals.js';
import { type Lead, leadOver, leadSentence, RIVALS } from './judge-lead.js';
import { type GateTotals, NO_GATE, type Scorebook } from './scorebook.js';

export interface AgentScore extends CallScore {
  agent: Caller;
  byRegime: Partial<Record<RegimeName, CallScore>>;
}

/** A gate's record. Shadow trades that lost are what it saved, and those that won are what it cost. */
export interface GateScore {
  code: string;
  held: number;
  /** The mean move to the horizon that its holds stayed out of. Below zero, staying out was right. */
  meanForgonePct: number | null;
  trades: number;
  savedR: number;
  costR: number;
}

export interface Scoreboard {
  horizonHours: number;
  symbols: string[];
  /** Runs that decided or were skipped. Failed runs are in no figure here. */
  decisions: number;
  scored: number;
  waiting: number;
  holdRatePct: number | null;
  trades: { count: number; wins: number; meanR: number | null };
  agents: AgentScore[];
  calibration: CalibrationBin[];
  gates: GateScore[];
  shadows: (Lead & { sentence: string })[];
}

function agentScores(scorebooks: readonly Scorebook[]): AgentScore[] {
  const totals = scorebooks.map((scorebook) => scorebook.calls);
  return CALLERS.flatMap((agent) => {
    const overall = callScore(totals, agent, REGIMES);
    const byRegime = REGIMES.map((regime) => [regime, callScore(totals, agent, [regime])]).filter(([, score]) => score);
    return overall ? [{ agent, ...overall, byRegime: Object.fromEntries(byRegime) }] : [];
  });
}

function gateScores(scorebooks: readonly Scorebook[]): GateScore[] {
  const sums = new Map<string, GateTotals>();
  for (const [code, gate] of scorebooks.flatMap((scorebook) => Object.entries(scorebook.gates))) {
    const sum = sums.get(code) ?? { ...NO_GATE };
    for (const field of Object.keys(NO_GATE) as (keyof GateTotals)[]) sum[field] += gate[field];
    sums.set(code, sum);
  }
  return [...sums]
    .map(([code, { stayedOut, forgonePct, ...sum }]) => ({
      code,
      ...sum,
      meanForgonePct: stayedOut === 0 ? null : forgonePct / stayedOut,
    }))
    .sort((a, b) => b.held - a.held);
}

export function scoreboardOf(bySymbol: ReadonlyMap<string, Scorebook>, horizonHours: number): Scoreboard {
  const scorebooks = [...bySymbol.values()];
  const total = (value: (scorebook: Scorebook) => number): number =>
    scorebooks.reduce((sum, scorebook) => sum + value(scorebook), 0);
  const decisions = total((scorebook) => scorebook.decisions);
  const trades = total((scorebook) => scorebook.trades.count);
  const gates = gateScores(scorebooks);
  const leads = scorebooks.map((scorebook) => scorebook.lead);
  return {
    horizonHours,
    symbols: [...bySymbol.keys()],
    decisions,
    scored: total((scorebook) => scorebook.scored),
    waiting: total((scorebook) => scorebook.waiting.length),
    holdRatePct: decisions === 0 ? null : (100 * gates.reduce((sum, gate) => sum + gate.held, 0)) / decisions,
    trades: {
      count: trades,
      wins: total((scorebook) => scorebook.trades.wins),
      meanR: trades === 0 ? null : total((scorebook) => scorebook.trades.sumR) / trades,
    },
    agents: agentScores(scorebooks),
    calibration: calibration(scorebooks.map((scorebook) => scorebook.calls)),
    gates,
    shadows: RIVALS.map((rival) => leadOver(rival, leads)).map((lead) => ({ ...lead, sentence: leadSentence(lead) })),
  };
}
