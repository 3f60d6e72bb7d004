import {
  type Account,
  NEW_ACCOUNT,
  type Position,
  symbolState,
  withSymbolState,
} from '../../domain/account/account.js';
import { applyProtections, passTime } from '../../domain/account/protections.js';
import { BusyError, ExchangeAccessError, ExchangeError } from '../../domain/errors.js';
import type { Claimant } from '../../domain/orders/claim-order.js';
import { type Move, nextMove } from '../../domain/orders/next-move.js';
import { post, raise } from '../../domain/orders/outbox.js';
import type { SymbolState } from '../../domain/orders/symbol-state.js';
import { isoDate } from '../../domain/time.js';
import { ACCOUNT, ACCOUNT_KEY } from '../../ports/collections.js';
import { ABSENT } from '../../ports/store.js';
import type { With } from '../context.js';
import { deliver } from './deliver.js';

export type Trading = With<'market' | 'exchange'>;

const LEASE_MS = 20_000;
/** Longer than a lease, so that a dead worker's lease runs out within the wait. */
const LEASE_WAIT_MS = 25_000;
const LEASE_POLL_MS = 500;
const MOST_WRITE_ATTEMPTS = 200;
const MOST_RESTARTS = 10;

/** Another worker changed the symbol, so whatever this one had seen is void. */
class Overtaken extends Error {}

/**
 * One worker's view of one symbol. Every write is refused if the symbol's revision has moved on, and that, not the
 * lease, is what keeps a stalled worker harmless. The lease only keeps live workers out of each other's way.
 */
export class OrderWorker {
  account = NEW_ACCOUNT;
  startedAt = 0;
  #version = ABSENT;
  #holder: string | undefined;

  constructor(
    readonly context: Trading,
    readonly symbol: string,
  ) {}

  get state(): SymbolState {
    return symbolState(this.account, this.symbol);
  }

  get position(): Position | undefined {
    return this.account.positions[this.symbol];
  }

  get move(): Move {
    return nextMove(this.account, this.symbol, this.context.settings, this.context.clock.now());
  }

  get claimant(): Claimant {
    const { installation, settings, clock } = this.context;
    return { installation, settings, now: clock.now() };
  }

  get #holdsLease(): boolean {
    return this.#holder !== undefined && this.state.lease?.holder === this.#holder;
  }

  async #read(): Promise<void> {
    const entry = await this.context.store.get(ACCOUNT, ACCOUNT_KEY);
    this.account = entry?.value ?? NEW_ACCOUNT;
    this.#version = entry?.version ?? ABSENT;
  }

  /** Reads the account, once no other worker holds the symbol. */
  async open(): Promise<void> {
    const { clock } = this.context;
    const giveUpAt = clock.now() + LEASE_WAIT_MS;
    await this.#read();
    while (this.state.lease && clock.now() < this.state.lease.until && !this.#holdsLease) {
      if (clock.now() >= giveUpAt) {
        throw new BusyError(`Another worker is changing the orders on ${this.symbol}. Try again in a minute.`);
      }
      await clock.sleep(LEASE_POLL_MS);
      await this.#read();
    }
    this.startedAt = clock.now();
  }

  #changed(change: (account: Account, now: number) => Account, now: number): Account {
    const { settings } = this.context;
    const before = passTime(this.account, settings, now);
    let account = applyProtections(change(before, now), settings, now);
    for (const lock of account.locks) {
      if (before.locks.includes(lock)) continue;
      account = post(account, this.symbol, { kind: 'alert', code: 'protection_lock', message: lock.message });
    }
    return account;
  }

  async #write(change: (account: Account, now: number) => Account, lease: 'if_busy' | 'take' | 'drop'): Promise<void> {
    const { store, clock, settings } = this.context;
    const revision = this.state.revision + 1;
    for (let attempt = 0; attempt < MOST_WRITE_ATTEMPTS; attempt++) {
      const now = clock.now();
      const changed = this.#changed(change, now);
      if (changed === this.account && lease === 'if_busy') return;
      const busy =
        lease === 'if_busy'
          ? symbolState(changed, this.symbol).outbox.length > 0 ||
            nextMove(changed, this.symbol, settings, now) !== 'rest'
          : lease === 'take';
      if (busy) this.#holder ??= this.context.uniqueId();
      const held = busy && this.#holder ? { holder: this.#holder, until: now + LEASE_MS } : null;
      const next = withSymbolState(changed, this.symbol, { revision, lease: held });
      if (await store.put(ACCOUNT, ACCOUNT_KEY, next, this.#version)) {
        this.account = next;
        this.#version++;
        return;
      }
      await this.#read();
      // A client that repeats a write whose reply was lost is refused by its own first attempt.
      if (this.state.revision === revision && this.#holdsLease) return;
      if (this.state.revision !== revision - 1) throw new Overtaken();
    }
    throw new BusyError('Too many writers are changing the account. Try again.');
  }

  /** Applies a pure change and the protections in one conditional write, which takes the lease if work remains. */
  commit(change: (account: Account, now: number) => Account): Promise<void> {
    return this.#write(change, 'if_busy');
  }

  async keepLease(): Promise<void> {
    const left = (this.state.lease?.until ?? 0) - this.context.clock.now();
    if (!this.#holdsLease || left < LEASE_MS / 2) await this.#write((account) => account, 'take');
  }

  /** Delivers the outbox and gives the lease back. */
  async leave(): Promise<void> {
    while (this.state.outbox.length > 0 || this.#holdsLease) {
      const { outbox } = this.state;
      if (outbox.length > 0) await this.keepLease();
      for (const entry of outbox) await deliver(this.context, this.symbol, entry);
      const rest = this.state.outbox.slice(outbox.length);
      await this.#write((account) => withSymbolState(account, this.symbol, { outbox: rest }), 'drop');
    }
  }
}

/** Tells people what a failed query means for their money, where it means anything. */
export function alertFailure(worker: OrderWorker, error: ExchangeError): Promise<void> {
  const { symbol, position, state } = worker;
  return worker.commit((account, now) => {
    if (error instanceof ExchangeAccessError)
      return raise(account, symbol, 'key_rejected', isoDate(now), error.message);
    if (!position || state.order || worker.move === 'finish') return account;
    const message = `${symbol} has NO STOP, because the exchange does not answer: ${error.message}`;
    return raise(account, symbol, 'no_stop', `${position.id} unanswered`, message);
  });
}

async function leaveAfter(worker: OrderWorker, error: unknown): Promise<void> {
  if (error instanceof ExchangeError) await alertFailure(worker, error);
  await worker.leave();
}

/** Runs work on one symbol, from the start again whenever it is overtaken. The work must bear being repeated. */
export async function workOn(
  context: Trading,
  symbol: string,
  work: (worker: OrderWorker) => Promise<void>,
): Promise<OrderWorker> {
  const worker = new OrderWorker(context, symbol);
  for (let attempt = 0; attempt < MOST_RESTARTS; attempt++) {
    await worker.open();
    try {
      await work(worker);
      await worker.leave();
      return worker;
    } catch (error) {
      if (error instanceof Overtaken) continue;
      // If this fails too, the lease runs out and the next worker delivers the outbox.
      await leaveAfter(worker, error).catch(() => undefined);
      throw error;
    }
  }
  throw new BusyError(`Other workers keep changing the orders on ${symbol}. Try again in a minute.`);
}
