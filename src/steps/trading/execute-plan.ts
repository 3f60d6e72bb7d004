import { withPosition } from '../../domain/account/account.js';
import { POSITION_CLOSED } from '../../domain/account/finish-trade.js';
import { withExit } from '../../domain/account/position.js';
import { toDecimal } from '../../domain/decimal.js';
import { ExchangeError } from '../../domain/errors.js';
import { expiry, refuse, reviewEntry } from '../../domain/orders/review-entry.js';
import { type Action, type EntryIntent, hold, type Plan } from '../../domain/risk/action.js';
import { canBeLiquidated } from '../../domain/risk/liquidation.js';
import { advance, catchUp } from './advance.js';
import { outcomeOf } from './deliver.js';
import type { OrderWorker, Trading } from './order-worker.js';
import { claimAndSend } from './send-order.js';
import { workOn } from './work-on.js';

function isUnderWay({ state, position }: OrderWorker, plan: Plan): boolean {
  const origin = position ? position.exit?.origin : state.order?.origin;
  return origin?.decisionId === plan.id;
}

async function enter(worker: OrderWorker, plan: Plan, intent: EntryIntent): Promise<void> {
  const { market, exchange, settings } = worker.context;
  const { symbol } = plan;
  const liquidable = settings.exchange.market !== 'spot' && canBeLiquidated(intent.side, settings.exchange.leverage);
  const notional = Number(plan.action.quantity) * plan.decisionPrice;
  const [instrument, holding, freeQuote, openOrders, accountId, maintenanceMargin] = await Promise.all([
    market.instrument(symbol),
    exchange.holding(symbol),
    exchange.freeQuote(symbol),
    exchange.openOrders(symbol),
    exchange.accountId(symbol),
    liquidable ? exchange.maintenanceMargin(symbol, notional) : null,
  ]);
  // Preparing sets the leverage, which must not change under a position of the user's own.
  if (settings.exchange.market === 'spot' || Number(holding) === 0) await exchange.prepare(symbol);
  const quote = await market.quote(symbol);
  const arrival = { instrument, holding, freeQuote, openOrders, accountId, maintenanceMargin, quote };
  await claimAndSend(worker, (account) => reviewEntry(account, plan, intent, arrival, worker.claimant));
}

function exit(worker: OrderWorker, plan: Plan): Promise<void> {
  const { position } = worker;
  const origin = { decisionId: plan.id, time: plan.decidedAt, price: toDecimal(plan.decisionPrice) };
  return worker.commit((account) =>
    position?.id === plan.positionId
      ? withPosition(account, withExit(position, 'judge', origin))
      : refuse(account, plan, POSITION_CLOSED),
  );
}

async function begin(worker: OrderWorker, plan: Plan): Promise<void> {
  const expired = expiry(plan, worker.context.clock.now());
  if (expired) await worker.commit((account) => refuse(account, plan, expired));
  else await (plan.intent ? enter(worker, plan, plan.intent) : exit(worker, plan));
}

/** Not stored, because the truth is still to come. */
function unfinished(worker: OrderWorker, plan: Plan): Action {
  if (plan.intent) {
    const message =
      'The exchange has not said whether the entry filled. If it did, it gets its stop once that is known.';
    return hold({ code: 'entry_unresolved', message, numbers: {} }, plan.action.proposal);
  }
  if (worker.position?.id !== plan.positionId) return hold(POSITION_CLOSED);
  return hold({ code: 'exit_pending', message: 'The exit has not filled yet. Tribunal keeps trying.', numbers: {} });
}

/** Carries a plan out at most once, however often and however late it is delivered, and says what really happened. */
export async function executePlan(context: Trading, plan: Plan): Promise<Action> {
  if (plan.action.kind === 'hold') return plan.action;
  let begun: OrderWorker | undefined;
  const work = async (worker: OrderWorker): Promise<void> => {
    const repeat = isUnderWay(worker, plan) || (await outcomeOf(context.store, worker.state, plan.id)) !== undefined;
    begun = repeat ? worker : undefined;
    const settled = await catchUp(worker);
    if (repeat) return;
    await begin(worker, plan);
    begun = worker;
    if (settled) await advance(worker);
  };
  const worker = await workOn(context, plan.symbol, work).catch((error: unknown) => {
    // Once an order may be out, the run must record that and not a failure. The monitor carries on from here.
    if (!begun || !(error instanceof ExchangeError)) throw error;
    return begun;
  });
  return (await outcomeOf(context.store, worker.state, plan.id)) ?? unfinished(worker, plan);
}
