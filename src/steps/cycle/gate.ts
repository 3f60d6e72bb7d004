import { approvalWaitMs, needsApproval } from '../../domain/chat/waits.js';
import { type Action, hold } from '../../domain/risk/action.js';
import { ruleOn, withoutOrder } from '../../domain/risk/plan.js';
import type { Settings } from '../../domain/settings/settings.js';
import { MINUTE_MS } from '../../domain/time.js';
import type { Trigger } from '../../domain/triggers/trigger.js';
import { amongMembers } from '../basket/read-basket.js';
import { mustWaitForTurn } from '../basket/wait-for-turn.js';
import type { Core } from '../context.js';
import { readAccount } from '../trading/account-item.js';
import { briefingOf } from './hearing.js';
import { need } from './parts.js';
import { idEvent, loadRun, type Step, savePart, type Task } from './wrapper.js';

function onlyAdvises({ kind, execute }: Trigger, settings: Settings): boolean {
  return settings.exchange.mode === 'live' && kind === 'manual' && !execute;
}

function advice({ kind, side, quantity, price, numbers, proposal }: Action): Action {
  const message = `Advice only: it would ${kind} a ${side} of ${quantity} at ${price}. With real money, a manual run trades only with --execute.`;
  return hold({ code: 'advice_only', message, numbers }, proposal);
}

export const gateStep: Step<Core, 'plan'> = {
  needs: ['opening', 'survey', 'guests', 'verdict'],
  saves: 'plan',
  async run(core, run) {
    const holds = !run.verdict || run.verdict.signal === 'HOLD';
    const { settings, store, clock } = holds ? core : await amongMembers(core);
    const { id, symbol, asOf, trigger } = need(run, 'opening');
    const { instrument, skip } = need(run, 'survey');
    const briefing = briefingOf(run);
    const { price } = briefing;
    const account = await readAccount(store);

    let ruling = skip
      ? withoutOrder(skip)
      : ruleOn(need(run, 'verdict'), briefing, { symbol, price, account, instrument, settings, now: clock.now() });
    if (ruling.action.kind !== 'hold' && onlyAdvises(trigger, settings)) ruling = withoutOrder(advice(ruling.action));

    // The life counts from the price, not from the verdict, so that a redriven judge cannot renew it.
    const decidedAt = run.guests?.time ?? asOf;
    const lifeMs = settings.execution.verdictLifeMinutes * MINUTE_MS;
    const expiresAt = decidedAt + lifeMs + (needsApproval(ruling, settings) ? approvalWaitMs(settings) : 0);
    const { action, intent, positionId } = ruling;
    return { id, symbol, decidedAt, decisionPrice: price, expiresAt, action, intent, positionId };
  },
};

/** The state machine does the waiting, because a function that waited would take a place from the orders. */
export const gateTask: Task<Core> = async (core, event) => {
  const { id } = idEvent.parse(event);
  const run = await loadRun(core.store, id, [...gateStep.needs, 'plan']);
  let { plan } = run;
  if (!plan) {
    const proposed = await gateStep.run(core, run);
    if (await mustWaitForTurn(core, need(run, 'opening'), proposed.action))
      return { waiting: true, order: false, approval: false };
    plan = await savePart(core.store, id, 'plan', proposed);
  }
  return { waiting: false, order: plan.action.kind !== 'hold', approval: needsApproval(plan, core.settings) };
};
