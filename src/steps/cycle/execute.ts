import { amongMembers } from '../basket/read-basket.js';
import type { With } from '../context.js';
import { executePlan } from '../trading/execute-plan.js';
import { need } from './parts.js';
import { idEvent, perform, type Step, type Task } from './wrapper.js';

type Needs = With<'market' | 'exchange'>;

/** It reads the plan alone: no news or model text beyond the judge's reason reaches the function with the keys. */
export const executeStep: Step<Needs, 'action'> = {
  needs: ['plan'],
  saves: 'action',
  async run(context, run) {
    const plan = need(run, 'plan');
    return executePlan(plan.intent ? await amongMembers(context) : context, plan);
  },
};

export const executeTask: Task<Needs> = async (context, event) => {
  const { id } = idEvent.parse(event);
  await perform(context, id, executeStep);
  return { id };
};
