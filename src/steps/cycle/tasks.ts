import type { Context } from '../context.js';
import { analyseTask, argueTask, judgeTask, reviseTask } from './deliberate.js';
import { detectRegimeTask } from './detect-regime.js';
import { executeTask } from './execute.js';
import { gateTask } from './gate.js';
import { openTask } from './open.js';
import { recordTask } from './record.js';
import { checkApprovalTask, collectGuestsTask } from './wait-for-people.js';
import type { Task } from './wrapper.js';

/** Every task, by the name that the definition's `Resource` gives it. Each Lambda imports only its own. */
export const TASKS = {
  OpenFunction: openTask,
  DetectRegimeFunction: detectRegimeTask,
  AnalyseFunction: analyseTask,
  CollectGuestsFunction: collectGuestsTask,
  ArgueFunction: argueTask,
  ReviseFunction: reviseTask,
  JudgeFunction: judgeTask,
  GateFunction: gateTask,
  CheckApprovalFunction: checkApprovalTask,
  ExecuteFunction: executeTask,
  RecordFunction: recordTask,
} satisfies Record<string, Task<Context>>;
