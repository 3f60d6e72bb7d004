import { systemClock } from '../adapters/clock/clocks.js';
import { MemoryStore } from '../adapters/memory/memory-store.js';
import type { Briefing } from '../domain/debate/briefing.js';
import { consensusOf } from '../domain/debate/consensus.js';
import { checkFacts } from '../domain/debate/fact-check.js';
import { type Absence, type Analyses, type Analysis, type Case, isReport } from '../domain/debate/replies.js';
import { type Advocate, ANALYSTS, type Analyst } from '../domain/debate/roles.js';
import { addUsage, NO_USAGE, type Usage, usageOf } from '../domain/debate/usage.js';
import { ModelError } from '../domain/errors.js';
import type { Settings } from '../domain/settings/settings.js';
import type { Committee } from '../ports/committee.js';
import type { Secrets } from '../ports/secrets.js';
import { requireQuorum } from '../steps/cycle/hearing.js';
import { forgetRun } from '../steps/models/budget.js';
import { createCommittee } from '../wiring/committee.js';
import { debateSummary } from './debate-summary.js';
import { decisionText } from './decision-text.js';
import { finalDecision } from './final-decision.js';
import { type AnalyzeOptions, type OrchestratorOptions, readAnalyzeOptions, readOptions } from './options.js';
import { questionBriefing } from './question-briefing.js';
import type { AnalysisResult, DebateRound } from './result.js';

async function everyAnalyst(ask: (role: Analyst) => Promise<Analysis>): Promise<Analyses> {
  return Object.fromEntries(await Promise.all(ANALYSTS.map(async (role) => [role, await ask(role)])));
}

/** The analysts alone, for any program. It needs no store, exchange or AWS account, and never trades. */
export class TradingOrchestrator {
  readonly #settings: Settings;
  readonly #secrets: Secrets;
  /** Holds the budgets, which therefore count for this instance alone. */
  readonly #store = new MemoryStore();
  readonly #usage = new Map<string, Usage>();
  #committee: Promise<Committee> | undefined;
  #asked = 0;

  /** Throws an InputError for an unknown option, or a missing model, key or price. */
  constructor(options: OrchestratorOptions = {}) {
    ({ settings: this.#settings, secrets: this.#secrets } = readOptions(options));
  }

  /** Rejects with a ModelError when analysts failed and none reported, so that a fault never reads as a HOLD. */
  async analyze(question: string, options?: AnalyzeOptions): Promise<AnalysisResult> {
    const { enableDebate, context } = readAnalyzeOptions(options);
    const id = String(++this.#asked);
    const briefing = questionBriefing(id, question, context ?? '', this.#settings);
    const committee = await this.#convene();
    try {
      const first = requireQuorum(await everyAnalyst((role) => committee.analyse(role, briefing)));
      const { conflicting } = consensusOf(Object.values(first));
      const debate = enableDebate && conflicting ? await this.#debate(committee, briefing, first) : null;
      const votes = ANALYSTS.flatMap((role) => (isReport(first[role]) ? [[role, first[role].recommendation]] : []));
      return {
        question,
        phase_1_analyses: first,
        phase_2_conflict_check: { individual_votes: Object.fromEntries(votes), is_conflicting: conflicting },
        phase_3_debate: debate,
        phase_4_decision: finalDecision(debate?.revised_analyses ?? first, this.#settings.language),
        usage: { ...(this.#usage.get(id) ?? NO_USAGE) },
      };
    } finally {
      this.#usage.delete(id);
      await forgetRun(this.#store, id);
    }
  }

  printFinalDecision(result: AnalysisResult): void {
    console.log(decisionText(result));
  }

  #convene(): Promise<Committee> {
    this.#committee ??= createCommittee({
      settings: this.#settings,
      secrets: this.#secrets,
      store: this.#store,
      clock: systemClock,
      questionOnly: true,
      onCall: async (call) => {
        this.#usage.set(call.decisionId, addUsage(this.#usage.get(call.decisionId) ?? NO_USAGE, usageOf(call)));
      },
    });
    return this.#committee;
  }

  /** The decision rests on the analysts alone, so a side or a revision that fails costs only itself. */
  async #debate(committee: Committee, briefing: Briefing, first: Analyses): Promise<DebateRound> {
    const argue = async (side: Advocate): Promise<Case | Absence> => {
      try {
        return checkFacts(await committee.argue(side, briefing, first), briefing.snapshot.facts);
      } catch (error) {
        if (error instanceof ModelError) return { absent: error.message, failed: true };
        throw error;
      }
    };
    const revise = async (role: Analyst): Promise<Analysis> => {
      const revised = await committee.revise(role, briefing, first);
      return isReport(revised) ? revised : first[role];
    };
    const [bull, bear, revised_analyses] = await Promise.all([argue('bull'), argue('bear'), everyAnalyst(revise)]);
    const heard = !('absent' in bull || 'absent' in bear);
    const summary = heard ? debateSummary(bull, bear, briefing.snapshot.facts, this.#settings.language) : null;
    return { revised_analyses, bull, bear, summary };
  }
}
