import type { Account } from '../../domain/account/account.js';
import { dec } from '../../domain/decimal.js';
import { ExchangeAccessError, ExchangeError } from '../../domain/errors.js';
import { addMiss, type Claim, isInDoubt, isMissing, requestOf } from '../../domain/orders/claim.js';
import { markClaim } from '../../domain/orders/make-claim.js';
import { raise } from '../../domain/orders/outbox.js';
import { settleDone, settleMissing, settleRejected } from '../../domain/orders/settle-claim.js';
import { signOf } from '../../domain/risk/action.js';
import type { Desk } from './desk.js';

/**
 * With the venue's receive window, long enough to prove that an order was never placed. After that, each worker spends
 * only a short while on it.
 */
const PATIENCE_MS = 40_000;
const LEAST_PATIENCE_MS = 10_000;
const MOST_PATIENCE_MS = 100_000;
const FIRST_POLL_MS = 250;
const SLOWEST_POLL_MS = 2000;

/** Writes a claim and sends its order. This is the only place that sends, and only what it has just claimed itself. */
export async function claimAndSend(desk: Desk, makeClaim: (account: Account) => Account): Promise<void> {
  const before = desk.book.claim;
  await desk.commit(makeClaim);
  const { claim } = desk.book;
  if (!claim || before) return;
  const result = await desk.context.exchange.send(requestOf(claim), claim.sendBy);
  await desk.commit((account, now) =>
    result.outcome === 'rejected'
      ? settleRejected(account, claim, result, now)
      : markClaim(account, claim.symbol, result.outcome === 'accepted' ? 'accepted' : 'unanswered', now),
  );
}

function mark(desk: Desk, state: Claim['state']): Promise<void> {
  return desk.commit((account, now) => markClaim(account, desk.symbol, state, now));
}

/** Lookups keep finding nothing. A second witness must agree: the open orders for a stop, else the balance. */
async function concludeMissing(desk: Desk, claim: Claim): Promise<void> {
  const { exchange, clock } = desk.context;
  if (claim.purpose === 'stop') {
    const open = await exchange.openOrders(claim.symbol);
    if (open.some(({ clientId }) => clientId === claim.clientId)) return mark(desk, 'resting');
  } else if (isInDoubt(claim, clock.now())) {
    if (claim.state === 'accepted' || claim.state === 'cancelling') return;
    const { position } = desk;
    const unchanged = position
      ? dec(position.quantity).plus(position.others).times(signOf(position.side))
      : dec(claim.entry?.others ?? 0);
    if (!unchanged.eq(await exchange.holding(claim.symbol))) return mark(desk, 'accepted');
  }
  // A stop also leaves the open orders by filling, so the last word is a lookup made after the witness.
  if (await exchange.lookup(requestOf(claim))) return;
  await desk.commit((account, now) => settleMissing(account, claim, now));
}

/** One lookup, and what follows from it. Returns the misses so far. */
async function lookUp(desk: Desk, claim: Claim, misses: number[]): Promise<number[]> {
  const { exchange, clock } = desk.context;
  const askedAt = clock.now();
  const state = await exchange.lookup(requestOf(claim));
  if (state === null) {
    const more = addMiss(misses, askedAt, claim, exchange.receiveWindowMs);
    if (isMissing(more)) await concludeMissing(desk, claim);
    return more;
  }
  if (state.status === 'done') await desk.commit((account, now) => settleDone(account, claim, state, now));
  else if (claim.purpose !== 'stop') await mark(desk, askedAt > claim.sendBy ? 'cancelling' : 'accepted');
  else if (Number(state.filled) > 0) await mark(desk, 'cancelling');
  else if (claim.state !== 'resting') await mark(desk, 'resting');
  return [];
}

/** A failure that is worth another try. Anything else is thrown. */
export function transient(error: unknown): ExchangeError {
  if (error instanceof ExchangeError && !(error instanceof ExchangeAccessError)) return error;
  throw error;
}

function alertUnresolved(desk: Desk, { symbol, purpose, clientId }: Claim): Promise<void> {
  const exposed = purpose === 'stop' ? 'The position may have no stop' : 'It may have filled';
  const message = `The exchange does not say what became of the ${purpose} order ${clientId} on ${symbol}. ${exposed}. Tribunal keeps asking, and makes no entry meanwhile.`;
  return desk.commit((account) => raise(account, symbol, 'unresolved_order', clientId, message));
}

/** Looks the symbol's order up until it is final or a resting stop. False means that it is still unresolved. */
export async function followClaim(desk: Desk): Promise<boolean> {
  const { exchange, clock } = desk.context;
  let misses: number[] = [];
  for (let pause = FIRST_POLL_MS; desk.book.claim; pause = Math.min(2 * pause, SLOWEST_POLL_MS)) {
    let failure: ExchangeError | undefined;
    if (desk.book.claim.state === 'cancelling') {
      await desk.keepLease();
      await exchange.cancel(requestOf(desk.book.claim)).catch(transient);
    }
    try {
      misses = await lookUp(desk, desk.book.claim, misses);
    } catch (error) {
      failure = transient(error);
    }
    const { claim } = desk.book;
    if (!claim) break;
    const rests = claim.state === 'resting';
    if (rests && !failure && (misses.length === 0 || isMissing(misses))) break;

    const wanted = rests ? 0 : claim.since + exchange.receiveWindowMs + PATIENCE_MS - desk.startedAt;
    if (clock.now() - desk.startedAt >= Math.min(Math.max(wanted, LEAST_PATIENCE_MS), MOST_PATIENCE_MS)) {
      if (!rests) await alertUnresolved(desk, claim);
      if (failure) throw failure;
      return false;
    }
    if (!rests) await desk.keepLease();
    await clock.sleep(pause);
  }
  return true;
}
