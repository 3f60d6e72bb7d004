import { withPosition } from '../../domain/account/account.js';
import { POSITION_CLOSED } from '../../domain/account/finish-trade.js';
import { withExit } from '../../domain/account/position.js';
import { toDecimal } from '../../domain/decimal.js';
import { ExchangeError } from '../../domain/errors.js';
import { expiry, refuse, reviewEntry } from '../../domain/orders/review-entry.js';
import { type Action, type EntryIntent, hold, type Plan } from '../../domain/risk/action.js';
import { advance, catchUp } from './advance.js';
import { outcomeOf } from './deliver.js';
import { alertFailure, atDesk, type Desk, type Trading } from './desk.js';
import { claimAndSend } from './follow-claim.js';

function isUnderWay({ book, position }: Desk, plan: Plan): boolean {
  const origin = position ? position.exit?.origin : book.claim?.origin;
  return origin?.decisionId === plan.id;
}

async function enter(desk: Desk, plan: Plan, intent: EntryIntent): Promise<void> {
  const { market, exchange, settings } = desk.context;
  const { symbol } = plan;
  const [instrument, holding, freeQuote, openOrders] = await Promise.all([
    market.instrument(symbol),
    exchange.holding(symbol),
    exchange.freeQuote(symbol),
    exchange.openOrders(symbol),
  ]);
  // Preparing sets the leverage, which must not change under a position of the user's own.
  if (settings.exchange.market === 'spot' || Number(holding) === 0) await exchange.prepare(symbol);
  const arrival = { instrument, holding, freeQuote, openOrders, quote: await market.quote(symbol) };
  await claimAndSend(desk, (account) => reviewEntry(account, plan, intent, arrival, desk.claimant));
}

function exit(desk: Desk, plan: Plan): Promise<void> {
  const { position } = desk;
  const origin = { decisionId: plan.id, time: plan.decidedAt, price: toDecimal(plan.decisionPrice) };
  return desk.commit((account) =>
    position?.id === plan.positionId
      ? withPosition(account, withExit(position, 'judge', origin))
      : refuse(account, plan, POSITION_CLOSED),
  );
}

async function begin(desk: Desk, plan: Plan): Promise<void> {
  const expired = expiry(plan, desk.context.clock.now());
  if (expired) await desk.commit((account) => refuse(account, plan, expired));
  else await (plan.intent ? enter(desk, plan, plan.intent) : exit(desk, plan));
}

/** Not stored, because the truth is still to come. */
function unfinished(desk: Desk, plan: Plan): Action {
  if (plan.intent) {
    const message =
      'The exchange has not said whether the entry filled. If it did, it gets its stop once that is known.';
    return hold({ code: 'entry_unresolved', message, numbers: {} }, plan.action.proposal);
  }
  if (desk.position?.id !== plan.positionId) return hold(POSITION_CLOSED);
  return hold({ code: 'exit_pending', message: 'The exit has not filled yet. Tribunal keeps trying.', numbers: {} });
}

/** Carries a plan out at most once, however often and however late it is delivered, and says what really happened. */
export async function executePlan(context: Trading, plan: Plan): Promise<Action> {
  if (plan.action.kind === 'hold') return plan.action;
  let action = plan.action;
  await atDesk(context, plan.symbol, async (desk) => {
    let begun = isUnderWay(desk, plan) || (await outcomeOf(context.store, desk.book, plan.id)) !== undefined;
    try {
      const settled = await catchUp(desk);
      if (!begun) {
        await begin(desk, plan);
        begun = true;
        if (settled) await advance(desk);
      }
    } catch (error) {
      // Once an order may be out, the run must record that and not a failure. The monitor carries on from here.
      if (!begun || !(error instanceof ExchangeError)) throw error;
      await alertFailure(desk, error);
    }
    action = (await outcomeOf(context.store, desk.book, plan.id)) ?? unfinished(desk, plan);
  });
  return action;
}
