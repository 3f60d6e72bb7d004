import { setTimeout } from 'node:timers/promises';
import { ThrottledError } from '../../../domain/errors.js';
import type { Clock } from '../../../ports/clock.js';
import { Allowance } from './allowance.js';
import { PRIORITIES, type Priority } from './caller.js';
import type { Charge, Limit } from './limits.js';
import type { Pause } from './throttling.js';

/** One request's wish to leave. It is kept when the request is tried again. */
export interface Ticket {
  charges: Charge[];
  priority: Priority;
  /** Set for an order, which sits out no pause and does not queue past this time. */
  sendBy: number | undefined;
  patientUntil?: number;
}

interface Waiter {
  ticket: Ticket;
  hasWaited: boolean;
  admit(): void;
  refuse(error: ThrottledError): void;
}

/** The longest pause that a query sits out. */
const PATIENCE_MS = 5000;
const LOOK_AGAIN_MS = 100;
const EVERY_LIMIT = '';

/** Lets requests to one venue leave as fast as its limits allow, the protective ones first, and none during a pause. */
export class Pacer {
  readonly #allowances = new Map<string, Allowance>();
  readonly #pauses = new Map<string, { until: number; reason: string }>();
  #waiters: Waiter[] = [];
  #inFlight = 0;
  #sleeping = false;
  #lastTime = Number.NEGATIVE_INFINITY;
  #steppedBackMs = 0;

  constructor(
    private readonly id: string,
    private readonly clock: Clock,
  ) {}

  /** Resolves when the request may leave, or throws a ThrottledError. Every admission is followed by `release`. */
  admit(ticket: Ticket): Promise<void> {
    return new Promise((admit, refuse) => {
      this.#waiters.push({ ticket, hasWaited: false, admit, refuse });
      this.#serve();
    });
  }

  release({ charges }: Ticket): void {
    this.#inFlight--;
    for (const { limit, cost } of charges) this.#allowance(limit).answered(cost, this.#now());
    this.#serve();
  }

  /** Returns the error for the request that was turned away. */
  pause({ ms, limit, reason }: Pause): ThrottledError {
    const name = limit?.name ?? EVERY_LIMIT;
    const until = Math.max(this.#now() + ms, this.#pauses.get(name)?.until ?? 0);
    this.#pauses.set(name, { until, reason });
    return this.#throttled(reason, until);
  }

  /** The venue's windows start on the round minute, or ten seconds, of `venueTime`. */
  observe(limit: Limit, used: number, venueTime: number): void {
    this.#allowance(limit).observe(used, this.#now() + limit.windowMs - (venueTime % limit.windowMs));
  }

  #serve(): void {
    const now = this.#now();
    // A limit that holds one request back holds back those behind it, or a heavy request would never get its turn.
    const full = new Set<string>();
    const queue = PRIORITIES.flatMap((rank) => this.#waiters.filter(({ ticket }) => ticket.priority === rank));
    let wakeAt = now + LOOK_AGAIN_MS;
    this.#waiters = queue.filter((waiter) => {
      const readyAt = this.#turnOf(waiter, now, full);
      if (readyAt !== undefined) wakeAt = Math.min(wakeAt, readyAt);
      waiter.hasWaited = true;
      return readyAt !== undefined;
    });
    if (this.#waiters.length > 0) void this.#serveAfter(wakeAt - now);
  }

  /** Admits or refuses the request, or returns the earliest time at which it might go. */
  #turnOf({ ticket, hasWaited, admit, refuse }: Waiter, now: number, full: Set<string>): number | undefined {
    const { charges, priority, sendBy } = ticket;
    const pause = this.#longestPause(charges, now);
    if (pause) {
      ticket.patientUntil ??= now + PATIENCE_MS;
      if (sendBy === undefined && pause.until <= ticket.patientUntil) return pause.until;
      return void refuse(this.#throttled(pause.reason, pause.until));
    }
    let readyAt = now;
    for (const { limit, cost } of charges) {
      const isBehind = cost > 0 && full.has(limit.name);
      const roomAt = isBehind ? Number.POSITIVE_INFINITY : this.#allowance(limit).roomAt(cost, priority, now);
      if (roomAt > now) full.add(limit.name);
      readyAt = Math.max(readyAt, roomAt);
    }
    const earliest = Number.isFinite(readyAt) ? readyAt : now;
    if (sendBy !== undefined && (hasWaited || readyAt > now) && earliest - this.#steppedBackMs > sendBy) {
      return void refuse(this.#throttled(`${this.id}'s limit on orders is used up.`, earliest));
    }
    if (readyAt > now) return readyAt;
    this.#inFlight++;
    for (const { limit, cost } of charges) this.#allowance(limit).spend(cost);
    return void admit();
  }

  #longestPause(charges: Charge[], now: number): { until: number; reason: string } | undefined {
    return [EVERY_LIMIT, ...charges.map(({ limit }) => limit.name)]
      .flatMap((name) => this.#pauses.get(name) ?? [])
      .filter(({ until }) => until > now)
      .sort((a, b) => b.until - a.until)[0];
  }

  async #serveAfter(ms: number): Promise<void> {
    if (this.#sleeping) return;
    this.#sleeping = true;
    // Sleeping on a replay's clock moves it at once, which would age the requests that are on their way.
    await (this.#inFlight > 0 ? setTimeout(ms) : this.clock.sleep(ms));
    this.#sleeping = false;
    this.#serve();
  }

  #throttled(reason: string, until: number): ThrottledError {
    const waitMs = Math.max(0, until - this.#now());
    return new ThrottledError(`${reason} Try again in ${Math.ceil(waitMs / 1000)} s.`, until - this.#steppedBackMs);
  }

  #allowance(limit: Limit): Allowance {
    const allowance = this.#allowances.get(limit.name) ?? new Allowance(limit);
    this.#allowances.set(limit.name, allowance);
    return allowance;
  }

  /** The clock's time with its backward steps taken out. A clock set back an hour must not hold requests for an hour. */
  #now(): number {
    const time = this.clock.now();
    this.#steppedBackMs += Math.max(0, this.#lastTime - time);
    this.#lastTime = time;
    return time + this.#steppedBackMs;
  }
}
