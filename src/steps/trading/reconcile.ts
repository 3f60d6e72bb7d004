import { type Account, type Position, withPosition, withSymbolState } from '../../domain/account/account.js';
import { funded } from '../../domain/account/position.js';
import { type Closes, reviewPosition } from '../../domain/account/review-position.js';
import { messageOf, UnlistedError } from '../../domain/errors.js';
import { candleEnd } from '../../domain/market/candle.js';
import { compareHolding, isUntouched } from '../../domain/orders/hand-trades.js';
import { HOUR_MS } from '../../domain/time.js';
import type { SharedItem } from '../../ports/shared-item.js';
import { accountItem } from './account-item.js';
import { advance, catchUp } from './advance.js';
import { readHolding } from './audit.js';
import type { OrderWorker, Trading } from './order-worker.js';
import { learnAccount } from './verify-account.js';
import { workOn } from './work-on.js';

function update(worker: OrderWorker, position: Position): Promise<void> | undefined {
  return position === worker.position ? undefined : worker.commit((account) => withPosition(account, position));
}

async function newCloses({ market }: Trading, { symbol, trailedTo, openedAt }: Position): Promise<Closes> {
  const { closeTime, facts } = await market.reading(symbol);
  const from = Math.max(trailedTo ?? 0, openedAt);
  const candles = closeTime > from ? await market.candles(symbol, from, closeTime) : [];
  return { closes: candles.map(({ close }) => close), closeTime, atr: facts.atr };
}

async function checkPrice(worker: OrderWorker, position: Position): Promise<void> {
  const { market, settings, clock } = worker.context;
  const { trails, trailedTo } = position;
  const due = trails && (trailedTo === null || clock.now() >= candleEnd(trailedTo, market.timeframe));
  const closes = due ? await newCloses(worker.context, position) : null;
  const quote = await market.quote(worker.symbol);
  await update(worker, reviewPosition(position, quote, closes, settings, clock.now()));
}

async function checkHolding(worker: OrderWorker, position: Position): Promise<void> {
  if (!worker.state.order) return;
  const holding = await readHolding(worker.context, position, false);
  if (isUntouched(position, holding.amount)) return;
  await update(worker, compareHolding(position, holding, worker.state.dust, worker.context.clock.now()));
}

/** Venues settle funding on the hour. A payment that is listed late is found the hour after, or at the close. */
async function checkFunding(worker: OrderWorker, position: Position): Promise<void> {
  const { exchange, settings, clock } = worker.context;
  const now = clock.now();
  const sameHour = Math.floor(now / HOUR_MS) === Math.floor(position.fundingCheckedAt / HOUR_MS);
  if (settings.exchange.market === 'spot' || sameHour) return;
  await update(worker, funded(position, await exchange.funding(worker.symbol, position.fundedTo), now));
}

const CHECKS = [checkPrice, checkHolding, checkFunding, learnAccount];

async function reconcileSymbol(worker: OrderWorker): Promise<void> {
  const { symbol } = worker;
  let settled = (worker.position ?? worker.state.order) === null || (await catchUp(worker));
  for (const check of CHECKS) {
    if (!settled || !worker.position) break;
    await check(worker, worker.position);
    if (worker.move !== 'rest') settled = await advance(worker);
  }
  const reached = settled && worker.state.unreachable !== null;
  await worker.commit((account) => (reached ? withSymbolState(account, symbol, { unreachable: null }) : account));
}

/**
 * Brings one symbol's records level with the exchange, and the exchange level with them. The most urgent comes first,
 * so that a failing price or balance query cannot keep a stop from being restored.
 */
export async function reconcile(context: Trading, symbol: string, item?: SharedItem<Account>): Promise<Account> {
  return (await workOn(context, symbol, reconcileSymbol, item)).account;
}

/**
 * Reconciles symbols all at once, so that one that has to wait holds up no other. Returns what went wrong with each that
 * failed. A delisting is no such failure: it has its own alert, and no later pass can mend it.
 */
export async function reconcileAll(context: Trading, symbols: string[]): Promise<[symbol: string, problem: string][]> {
  const item = accountItem(context.store);
  const problems: [string, string][] = [];
  await Promise.all(
    symbols.map((symbol) =>
      reconcile(context, symbol, item).catch((error: unknown) => {
        if (!(error instanceof UnlistedError)) problems.push([symbol, messageOf(error)]);
      }),
    ),
  );
  return problems;
}
