export {
  type Absence,
  type Analyses,
  type Analysis,
  type Case,
  isReport,
  type Report,
} from './domain/debate/replies.js';
export type { Analyst, Signal } from './domain/debate/roles.js';
export type { Usage } from './domain/debate/usage.js';
export { InputError, ModelError, TribunalError } from './domain/errors.js';
export type { AnalyzeOptions, OrchestratorOptions } from './library/options.js';
export type { QuestionContext } from './library/question-briefing.js';
export type { AnalysisResult, ConflictCheck, DebateRound, FinalDecision } from './library/result.js';
export { TradingOrchestrator } from './library/trading-orchestrator.js';
