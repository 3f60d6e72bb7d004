import { ADVOCATES, ANALYSTS } from '../../domain/debate/roles.js';
import { messageOf } from '../../domain/errors.js';
import type { Decision } from '../../domain/records/decision.js';
import type { Trigger } from '../../domain/triggers/trigger.js';
import type { Context } from '../context.js';
import { reconcile } from '../trading/reconcile.js';
import { numberDecision } from './admit.js';
import { analyseStep, argueStep, judgeStep, reviseStep } from './deliberate.js';
import { surveyStep } from './detect-regime.js';
import { executeStep } from './execute.js';
import { gateStep } from './gate.js';
import type { PartName, Run } from './parts.js';
import { recordRun } from './record.js';
import type { Step } from './wrapper.js';

/** Stands between the runner and each step, where a simulation repeats, delays or crashes it. */
export type Attempt = <T>(step: PartName | 'open' | 'record', work: () => Promise<T>) => Promise<T>;

const once: Attempt = (_step, work) => work();

const ANALYSE = ANALYSTS.map(analyseStep);
const ARGUE = ADVOCATES.map(argueStep);
const ARGUE_AND_REVISE = [...ARGUE, ...ANALYSTS.map(reviseStep)];

/**
 * The state machine's steps in its order, with the parts kept in memory: for replays and simulations. It waits for no
 * people. A failure is returned as a `failed` decision.
 */
export async function runDirect(context: Context, trigger: Trigger, attempt: Attempt = once): Promise<Decision> {
  const opening = await attempt('opening', () => numberDecision(context, trigger));
  const run: Run = { opening };
  const take = (step: Step<Context>): Promise<void> =>
    attempt(step.saves, () => step.run(context, run)).then((part) => {
      (run as Record<PartName, unknown>)[step.saves] = part;
    });

  try {
    await attempt('open', () => reconcile(context, opening.symbol));
    await take(surveyStep);
    if (!run.survey?.skip) {
      await Promise.allSettled(ANALYSE.map(take));
      const { enabled, revision } = context.settings.debate;
      if (enabled) {
        const [bull, bear] = await Promise.allSettled((revision ? ARGUE_AND_REVISE : ARGUE).map(take));
        if (bull?.status === 'rejected') throw bull.reason;
        if (bear?.status === 'rejected') throw bear.reason;
      }
      await take(judgeStep);
    }
    await take(gateStep);
    if (run.plan?.action.kind !== 'hold') await take(executeStep);
  } catch (cause) {
    run.failure = messageOf(cause);
  }
  return attempt('record', () => recordRun(context, run));
}
