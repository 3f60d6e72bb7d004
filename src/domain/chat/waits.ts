import type { Briefing } from '../debate/briefing.js';
import type { Plan } from '../risk/action.js';
import type { Member, Right } from '../settings/chat.js';
import type { Settings } from '../settings/settings.js';
import { MINUTE_MS } from '../time.js';

export function membersWho(settings: Settings, right: Right): Member[] {
  return settings.chat.feishu?.members.filter(({ can }) => can.includes(right)) ?? [];
}

/** Null means no wait. With a position open the verdict may be an exit, which nothing may delay. */
export function guestDeadline(settings: Settings, briefing: Briefing): number | null {
  const { feishu } = settings.chat;
  if (!feishu || briefing.position || membersWho(settings, 'report').length === 0) return null;
  return briefing.asOf + feishu.guestWaitMinutes * MINUTE_MS;
}

export function approvalRequired(settings: Settings): boolean {
  return settings.chat.feishu?.approval ?? false;
}

export function approvalWaitMs(settings: Settings): number {
  const { feishu } = settings.chat;
  return feishu?.approval ? feishu.approvalWaitMinutes * MINUTE_MS : 0;
}

export function needsApproval({ action }: Pick<Plan, 'action'>, settings: Settings): boolean {
  return action.kind === 'enter' && approvalRequired(settings);
}
