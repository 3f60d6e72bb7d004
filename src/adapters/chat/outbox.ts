import type { Clock } from '../../ports/clock.js';
import { RETRY_DELAYS_MS, type Refusal } from './channel.js';
import type { PacedChannel } from './paced-channel.js';

const MAX_RETRY_AFTER_MS = 60_000;
const MAX_QUEUED = 500;

/** One channel's messages other than alerts, sent in order. They are kept in memory, and given up after a while. */
export class Outbox {
  readonly #queue: string[] = [];
  #draining: Promise<void> | undefined;

  constructor(
    private readonly paced: PacedChannel,
    private readonly clock: Clock,
    private readonly warn: (line: string) => void,
  ) {}

  /** Messages not yet delivered or given up. */
  get pending(): number {
    return this.#queue.length;
  }

  add(text: string): void {
    if (this.#queue.push(text) > MAX_QUEUED) {
      this.#queue.splice(1, 1);
      this.warn(`${this.paced.channel.name} is ${MAX_QUEUED} messages behind, so the oldest was dropped.`);
    }
    this.#draining ??= this.#drain();
  }

  async drained(): Promise<void> {
    await this.#draining;
  }

  async #drain(): Promise<void> {
    for (let text = this.#queue[0]; text !== undefined; text = this.#queue[0]) {
      const refusal = await this.#deliver(text);
      this.#queue.shift();
      if (refusal) this.warn(`${this.paced.channel.name} did not take a message: ${refusal.problem}`);
    }
    this.#draining = undefined;
  }

  async #deliver(text: string): Promise<Refusal | null> {
    let refusal = await this.paced.send(text);
    for (const delayMs of RETRY_DELAYS_MS) {
      const askedMs = refusal?.retryAfterMs ?? 0;
      if (!refusal?.passing || askedMs > MAX_RETRY_AFTER_MS) break;
      await this.clock.sleep(Math.max(delayMs, askedMs));
      refusal = await this.paced.send(text);
    }
    return refusal;
  }
}
