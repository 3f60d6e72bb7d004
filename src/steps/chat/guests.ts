import * as z from 'zod';
import type { Receipt } from '../../domain/chat/replies.js';
import { guestDeadline, membersWho } from '../../domain/chat/waits.js';
import type { Briefing } from '../../domain/debate/briefing.js';
import { type Report, reportSchema } from '../../domain/debate/replies.js';
import { decisionKey } from '../../domain/records/decision.js';
import { isRecent } from '../../domain/time.js';
import type { Collection } from '../../ports/store.js';
import { updateItem } from '../../ports/update-item.js';
import type { Core } from '../context.js';

const answersSchema = z.object({
  /** Set when the debate goes on. It shares an item with the answers, so one that was accepted is always heard. */
  closed: z.boolean(),
  byMember: z.record(z.string(), z.object({ sentAt: z.number(), report: reportSchema })),
});
type Answers = z.infer<typeof answersSchema>;

const ANSWERS: Collection<Answers> = { name: 'chat-answers', format: 1, schema: answersSchema, keepDays: 30 };
const NO_ANSWERS: Answers = { closed: false, byMember: {} };

/** The guests' reports so far. Once `waiting` is false, every later call gives the same reports. */
export async function collectGuests(core: Core, briefing: Briefing): Promise<{ waiting: boolean; guests: Report[] }> {
  const deadline = guestDeadline(core.settings, briefing);
  if (deadline === null) return { waiting: false, guests: [] };
  const asked = membersWho(core.settings, 'report');
  const late = !isRecent(briefing.asOf, core.clock.now(), deadline - briefing.asOf);
  const { closed, byMember } = await updateItem(core.store, ANSWERS, decisionKey(briefing.id), NO_ANSWERS, (answers) =>
    !answers.closed && (late || asked.every(({ id }) => answers.byMember[id])) ? { ...answers, closed: true } : answers,
  );
  return { waiting: !closed, guests: asked.flatMap(({ id }) => byMember[id]?.report ?? []) };
}

/** A guest's newer answer replaces the older, in whichever order they arrive. */
export async function recordAnswer(
  core: Core,
  briefing: Briefing,
  memberId: string,
  answer: Answers['byMember'][string],
): Promise<Receipt> {
  const deadline = guestDeadline(core.settings, briefing);
  if (deadline === null) return 'not_asked';
  if (core.clock.now() >= deadline) return 'late';
  const { closed, byMember } = await updateItem(core.store, ANSWERS, decisionKey(briefing.id), NO_ANSWERS, (answers) =>
    answers.closed || (answers.byMember[memberId]?.sentAt ?? 0) > answer.sentAt
      ? answers
      : { ...answers, byMember: { ...answers.byMember, [memberId]: answer } },
  );
  if (closed) return 'late';
  return byMember[memberId] === answer ? 'recorded' : 'superseded';
}
