import type { Priority } from './caller.js';
import type { Limit } from './limits.js';

/** The part of each limit that a request may fill. What is left is room for those that come before it. */
const SHARES: Record<Priority, number> = { protective: 1, urgent: 0.95, ordinary: 0.75 };

/**
 * What has been spent of one limit. A request counts from when it leaves until a whole window after its reply, since
 * the venue counted it at some moment in between.
 */
export class Allowance {
  #used = 0;
  readonly #answered: { at: number; cost: number }[] = [];
  #others = { used: 0, until: 0 };

  constructor(private readonly limit: Limit) {}

  /** When there will be room: `now` if there is, and infinity if that depends on a reply that is still to come. */
  roomAt(cost: number, priority: Priority, now: number): number {
    const { max, windowMs } = this.limit;
    while (this.#answered[0] && this.#answered[0].at + windowMs <= now) this.#used -= this.#answered.shift()?.cost ?? 0;
    if (cost === 0) return now;
    let excess = this.#used + cost - Math.floor(max * SHARES[priority]);
    // What other processes have spent is an estimate, so it holds back only what can wait.
    const isCrowded = priority === 'ordinary' && excess + this.#others.used > 0;
    let at = isCrowded ? Math.max(now, this.#others.until) : now;
    for (const answered of this.#answered) {
      if (excess <= 0) break;
      excess -= answered.cost;
      at = Math.max(at, answered.at + windowMs);
    }
    return excess > 0 ? Number.POSITIVE_INFINITY : at;
  }

  spend(cost: number): void {
    this.#used += cost;
  }

  answered(cost: number, at: number): void {
    if (cost > 0) this.#answered.push({ at, cost });
  }

  /** Takes in the venue's own count, which holds until its window ends. */
  observe(used: number, until: number): void {
    this.#others = { used: Math.max(0, used - this.#used), until };
  }
}
