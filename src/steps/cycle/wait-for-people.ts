import { guestDeadline } from '../../domain/chat/waits.js';
import { midPrice } from '../../domain/market/instrument.js';
import { hold } from '../../domain/risk/action.js';
import { checkApproval } from '../chat/approval.js';
import { collectGuests } from '../chat/guests.js';
import type { Core, With } from '../context.js';
import { need } from './parts.js';
import { idEvent, loadRun, savePart, type Task } from './wrapper.js';

/** One look at the guests' answers. When the wait is over, the run goes on with them and a fresh price. */
export const collectGuestsTask: Task<With<'market'>> = async (context, event) => {
  const { id } = idEvent.parse(event);
  const { briefing } = need(await loadRun(context.store, id, ['survey']), 'survey');
  const { waiting, guests } = await collectGuests(context, briefing);
  if (!waiting) {
    const price = midPrice(await context.market.quote(briefing.symbol));
    // A verdict's life counts from this time, and a redrive days later must not renew it.
    const time = Math.min(context.clock.now(), guestDeadline(context.settings, briefing) ?? briefing.asOf);
    await savePart(context.store, id, 'guests', { reports: guests, price, time });
  }
  return { waiting };
};

export const checkApprovalTask: Task<Core> = async (core, event) => {
  const { id } = idEvent.parse(event);
  const plan = need(await loadRun(core.store, id, ['plan']), 'plan');
  const answer = await checkApproval(core, plan);
  if (answer === 'refused') {
    const denial = { code: 'not_approved', message: 'The entry was not approved.', numbers: {} };
    await savePart(core.store, id, 'action', hold(denial, plan.action.proposal));
  }
  return { waiting: answer === 'waiting', approved: answer === 'approved' };
};
