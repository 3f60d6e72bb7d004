import { isReport } from '../../domain/debate/replies.js';
import { ANALYSTS } from '../../domain/debate/roles.js';
import type { Usage } from '../../domain/debate/usage.js';
import type { Decision } from '../../domain/records/decision.js';
import { type Action, hold } from '../../domain/risk/action.js';
import type { Core } from '../context.js';
import { briefingOf, firstAnalyses, hearingOf, REVISED } from './hearing.js';
import { need, type Run } from './parts.js';

function actionOf({ action, plan }: Run): Action {
  if (action) return action;
  if (plan?.action.kind === 'hold') return plan.action;
  const message = plan
    ? 'The run failed while its order was being handled. `tribunal status` shows what the account holds.'
    : 'The run failed before any order.';
  return hold({ code: 'run_failed', message, numbers: {} });
}

/** Why a run failed and, once there was a verdict to act on, what became of its order. */
export function failureText({ id, error, verdict, action }: Decision): string {
  const { kind, side, quantity, price, message } = action;
  const order = kind === 'hold' ? message : `Its order did go out: ${kind} ${side} ${quantity} at ${price}.`;
  return `Run ${id} failed. ${error}${verdict ? `\n${order}` : ''}`;
}

export function incompleteText(id: string, cause: string): string {
  return `Decision ${id} stands, but its record could not be completed: ${cause}`;
}

/** The parts of a run as one record. */
export function assembleDecision({ settings, versions }: Core, run: Run, usage: Usage): Decision {
  const error = run.failure ?? null;
  const { id, symbol, asOf, trigger } = need(run, 'opening');
  const heard = run.verdict !== undefined || ANALYSTS.some((role) => run[role]);
  const hearing = heard ? hearingOf(run, settings.language) : null;
  const revised = REVISED.some((name) => run[name] && isReport(run[name]));
  return {
    id,
    symbol,
    asOf,
    trigger: trigger.kind,
    status: error !== null ? 'failed' : run.verdict ? 'decided' : 'skipped',
    error,
    briefing: run.survey ? briefingOf(run) : null,
    analysts: hearing?.analyses ?? null,
    firstAnalysts: revised ? firstAnalyses(run) : null,
    guests: hearing?.guests ?? [],
    consensus: hearing?.consensus ?? null,
    bull: run.bull ?? null,
    bear: run.bear ?? null,
    summary: hearing?.debate?.summary ?? null,
    verdict: run.verdict ?? null,
    action: actionOf(run),
    usage,
    versions,
  };
}
