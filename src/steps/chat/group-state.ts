import * as z from 'zod';
import { isRecent, MINUTE_MS } from '../../domain/time.js';
import type { Collection } from '../../ports/store.js';
import { updateItem } from '../../ports/update-item.js';
import type { Core } from '../context.js';

const REPLY_WINDOW_MS = 10 * MINUTE_MS;
const MAX_REPLIES = 12;

const groupSchema = z.object({
  /** When the newest command that pauses or resumes was written. */
  switchedAt: z.number(),
  replies: z.record(z.string(), z.object({ since: z.number(), count: z.number() })),
});
type Group = z.infer<typeof groupSchema>;

const GROUP: Collection<Group> = { name: 'chat-group', format: 1, schema: groupSchema };

function updateGroup({ store }: Core, change: (group: Group) => Group): Promise<Group> {
  return updateItem(store, GROUP, 'state', { switchedAt: 0, replies: {} }, change);
}

/** A bot that answers every message would otherwise trade replies with Tribunal for ever. */
export async function mayReplyTo(core: Core, memberId: string): Promise<boolean> {
  const now = core.clock.now();
  const { replies } = await updateGroup(core, (group) => {
    const last = group.replies[memberId];
    const { since, count } = last && isRecent(last.since, now, REPLY_WINDOW_MS) ? last : { since: now, count: 0 };
    return { ...group, replies: { ...group.replies, [memberId]: { since, count: count + 1 } } };
  });
  return (replies[memberId]?.count ?? 0) <= MAX_REPLIES;
}

/** True for the newest. Feishu redelivers out of order, and a delayed `resume` must not undo a later `pause`. */
export async function recordSwitch(core: Core, sentAt: number): Promise<boolean> {
  const { switchedAt } = await updateGroup(core, (group) =>
    sentAt > group.switchedAt ? { ...group, switchedAt: sentAt } : group,
  );
  return switchedAt === sentAt;
}
