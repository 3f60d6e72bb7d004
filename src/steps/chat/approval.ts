import * as z from 'zod';
import type { Receipt } from '../../domain/chat/replies.js';
import { approvalRequired, approvalWaitMs } from '../../domain/chat/waits.js';
import { decisionKey } from '../../domain/records/decision.js';
import type { Plan } from '../../domain/risk/action.js';
import { isAhead } from '../../domain/time.js';
import { ABSENT, type Collection } from '../../ports/store.js';
import { updateItem } from '../../ports/update-item.js';
import type { Core } from '../context.js';

const approvalSchema = z.object({
  deadline: z.number(),
  answer: z.enum(['approved', 'refused']).nullable(),
  by: z.string().nullable(),
  /** Set when the state machine has read the outcome, which can then no longer change. */
  closed: z.boolean(),
});
type Approval = z.infer<typeof approvalSchema>;

const APPROVALS: Collection<Approval> = { name: 'chat-approval', format: 1, schema: approvalSchema };

/** The first call asks the group. Silence means no. Only an entry is ever held. */
export async function checkApproval(core: Core, plan: Plan): Promise<'approved' | 'refused' | 'waiting'> {
  const { settings, store, clock } = core;
  if (plan.action.kind !== 'enter' || !approvalRequired(settings)) return 'approved';
  const key = decisionKey(plan.id);
  const now = clock.now();
  const asked: Approval = { deadline: now + approvalWaitMs(settings), answer: null, by: null, closed: false };
  if (!(await store.get(APPROVALS, key)) && (await store.put(APPROVALS, key, asked, ABSENT))) {
    core.notifier.notify({ kind: 'approval', plan, deadline: asked.deadline });
    return 'waiting';
  }
  const isOver = ({ deadline }: Approval): boolean => now >= deadline || isAhead(deadline, asked.deadline);
  const { closed, answer } = await updateItem(store, APPROVALS, key, asked, (approval) =>
    !approval.closed && (approval.answer || isOver(approval)) ? { ...approval, closed: true } : approval,
  );
  return closed ? (answer ?? 'refused') : 'waiting';
}

/** A refusal overrules an approval that has not been acted on, and nothing overrules a refusal. */
export async function recordApproval(
  { store, clock }: Core,
  id: string,
  answer: 'approved' | 'refused',
  by: string,
): Promise<Receipt> {
  const key = decisionKey(id);
  const asked = await store.get(APPROVALS, key);
  if (!asked) return 'not_asked';
  if (clock.now() >= asked.value.deadline) return 'late';
  const result = await updateItem(store, APPROVALS, key, asked.value, (approval) =>
    approval.closed || approval.answer === 'refused' ? approval : { ...approval, answer, by },
  );
  if (result.closed) return 'late';
  return result.answer === answer ? 'recorded' : 'superseded';
}
