import {
  type Account,
  NEW_ACCOUNT,
  type Position,
  symbolState,
  withSymbolState,
} from '../../domain/account/account.js';
import { applyProtections, passTime } from '../../domain/account/protections.js';
import { BusyError } from '../../domain/errors.js';
import type { Claimant } from '../../domain/orders/claim-order.js';
import { type Move, nextMove } from '../../domain/orders/next-move.js';
import { post } from '../../domain/orders/outbox.js';
import type { SymbolState } from '../../domain/orders/symbol-state.js';
import type { SharedItem } from '../../ports/shared-item.js';
import type { With } from '../context.js';
import { deliver } from './deliver.js';

export type Trading = With<'market' | 'exchange'>;

type Change = (account: Account, now: number) => Account;

const LEASE_MS = 20_000;
/** Longer than a lease, so that a dead worker's lease runs out within the wait. */
const LEASE_WAIT_MS = 25_000;
const LEASE_POLL_MS = 500;
/** A position may be waiting for its stop, so a write that fails is tried again after each of these. */
const WRITE_PAUSES_MS = [250, 1000, 3000];

/** Another worker changed the symbol, so whatever this one had seen is out of date. */
export class Overtaken extends Error {}

/**
 * One worker's view of one symbol. Every write is refused if the symbol's revision has moved on, and that, not the
 * lease, is what keeps a stalled worker harmless. The lease only keeps live workers out of each other's way.
 */
export class OrderWorker {
  account = NEW_ACCOUNT;
  startedAt = 0;
  #holder: string | undefined;

  constructor(
    readonly context: Trading,
    readonly symbol: string,
    private readonly item: SharedItem<Account>,
  ) {}

  get state(): SymbolState {
    return symbolState(this.account, this.symbol);
  }

  get position(): Position | undefined {
    return this.account.positions[this.symbol];
  }

  get move(): Move {
    return this.#moveIn(this.account, this.context.clock.now());
  }

  get claimant(): Claimant {
    const { installation, settings, clock } = this.context;
    return { installation, settings, now: clock.now() };
  }

  #moveIn(account: Account, now: number): Move {
    const { settings, exchange } = this.context;
    return nextMove(account, this.symbol, { market: settings.exchange.market, stopMove: exchange.stopMove }, now);
  }

  holdsLease({ lease }: SymbolState = this.state): boolean {
    return this.#holder !== undefined && lease?.holder === this.#holder;
  }

  /** A lease that would outlast the wait was taken before the clock was set back, and counts for nothing. */
  #isLeasedToAnother(): boolean {
    const left = (this.state.lease?.until ?? 0) - this.context.clock.now();
    return left > 0 && left <= LEASE_WAIT_MS && !this.holdsLease();
  }

  /** Reads the account, once no other worker holds the symbol. */
  async open(): Promise<void> {
    const { clock } = this.context;
    const giveUpAt = clock.now() + LEASE_WAIT_MS;
    this.account = await this.item.read();
    while (this.#isLeasedToAnother()) {
      if (clock.now() >= giveUpAt) {
        throw new BusyError(`Another worker is changing the orders on ${this.symbol}. Try again in a minute.`);
      }
      await clock.sleep(LEASE_POLL_MS);
      this.account = await this.item.read();
    }
    this.startedAt = clock.now();
  }

  #changed(stored: Account, change: Change): Account {
    const { settings, clock } = this.context;
    const now = clock.now();
    const before = passTime(stored, settings, now);
    let account = applyProtections(change(before, now), settings, now);
    for (const lock of account.locks) {
      if (before.locks.includes(lock)) continue;
      account = post(account, this.symbol, { kind: 'alert', code: 'protection_lock', message: lock.message });
    }
    return account;
  }

  #leased(account: Account, revision: number, wanted: 'if_busy' | 'take' | 'drop'): Account {
    const now = this.context.clock.now();
    const busy =
      wanted === 'if_busy'
        ? symbolState(account, this.symbol).outbox.length > 0 || this.#moveIn(account, now) !== 'rest'
        : wanted === 'take';
    if (busy) this.#holder ??= this.context.uniqueId();
    const lease = busy && this.#holder ? { holder: this.#holder, until: now + LEASE_MS } : null;
    return withSymbolState(account, this.symbol, { revision, lease });
  }

  async #write(change: Change, lease: 'if_busy' | 'take' | 'drop'): Promise<void> {
    const seen = this.account;
    const changed = this.#changed(seen, change);
    if (changed === seen && lease === 'if_busy') return;
    const revision = this.state.revision + 1;
    const write = (stored: Account): Account => {
      const state = symbolState(stored, this.symbol);
      // An earlier try was written, and only its reply was lost.
      if (state.revision === revision && this.holdsLease(state)) return stored;
      if (state.revision !== revision - 1) throw new Overtaken();
      return this.#leased(stored === seen ? changed : this.#changed(stored, change), revision, lease);
    };
    for (let tries = 0; ; tries++) {
      try {
        this.account = await this.item.update(write);
        return;
      } catch (error) {
        const pause = WRITE_PAUSES_MS[tries];
        if (error instanceof Overtaken || pause === undefined) throw error;
        await this.context.clock.sleep(pause);
      }
    }
  }

  /** Applies a pure change and the protections in one conditional write, which takes the lease if work remains. */
  commit(change: Change): Promise<void> {
    return this.#write(change, 'if_busy');
  }

  async keepLease(): Promise<void> {
    const left = (this.state.lease?.until ?? 0) - this.context.clock.now();
    if (!this.holdsLease() || left < LEASE_MS / 2) await this.#write((account) => account, 'take');
  }

  /** Delivers the outbox and gives the lease back. */
  async leave(): Promise<void> {
    while (this.state.outbox.length > 0 || this.holdsLease()) {
      const { outbox } = this.state;
      if (outbox.length > 0) await this.keepLease();
      for (const entry of outbox) await deliver(this.context, this.symbol, entry);
      const rest = this.state.outbox.slice(outbox.length);
      await this.#write((account) => withSymbolState(account, this.symbol, { outbox: rest }), 'drop');
    }
  }
}
