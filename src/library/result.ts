import type { Absence, Analyses, Case } from '../domain/debate/replies.js';
import type { Analyst, Signal } from '../domain/debate/roles.js';
import type { Usage } from '../domain/debate/usage.js';

export interface ConflictCheck {
  /** An absent analyst has no vote. */
  individual_votes: Partial<Record<Analyst, Signal>>;
  is_conflicting: boolean;
}

export interface DebateRound {
  /** Each analyst's report after hearing the others. */
  revised_analyses: Analyses;
  bull: Case | Absence;
  bear: Case | Absence;
  /** Null unless both sides were heard. */
  summary: string | null;
}

export interface FinalDecision {
  recommendation: Signal;
  vote_count: Record<Signal, number>;
  /** From 0 to 100, over everyone who voted. */
  average_confidence: number;
  final_reasoning: string;
}

export interface AnalysisResult {
  question: string;
  phase_1_analyses: Analyses;
  phase_2_conflict_check: ConflictCheck;
  /** Null when no debate ran. */
  phase_3_debate: DebateRound | null;
  phase_4_decision: FinalDecision;
  usage: Usage;
}
