import type { Clock } from '../../ports/clock.js';
import type { Channel, Refusal } from './channel.js';
import { sendMessage } from './send-message.js';

const RETRY_DELAYS_MS = [500, 2000, 8000];
const MAX_RETRY_AFTER_MS = 60_000;
const MAX_QUEUED = 500;

/** One channel's messages, sent in order and within its rate limits. */
export class Outbox {
  readonly #queue: string[] = [];
  /** When the latest requests were answered, as far back as the limits look. */
  #sentAt: number[] = [];
  #draining: Promise<void> | undefined;

  constructor(
    readonly channel: Channel,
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
      this.warn(`${this.channel.name} is ${MAX_QUEUED} messages behind, so the oldest was dropped.`);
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
      if (refusal) this.warn(`${this.channel.name} did not take a message: ${refusal.problem}`);
    }
    this.#draining = undefined;
  }

  async #deliver(text: string): Promise<Refusal | null> {
    let refusal = await this.#attempt(text);
    for (const delayMs of RETRY_DELAYS_MS) {
      const askedMs = refusal?.retryAfterMs ?? 0;
      if (!refusal?.passing || askedMs > MAX_RETRY_AFTER_MS) break;
      await this.clock.sleep(Math.max(delayMs, askedMs));
      refusal = await this.#attempt(text);
    }
    return refusal;
  }

  async #attempt(text: string): Promise<Refusal | null> {
    const { rateLimits } = this.channel;
    const freeAt = Math.max(...rateLimits.map(({ count, perMs }) => (this.#sentAt.at(-count) ?? -Infinity) + perMs));
    if (freeAt > this.clock.now()) await this.clock.sleep(freeAt - this.clock.now());
    const refusal = await sendMessage(this.channel, text, this.clock.now());
    this.#sentAt = [...this.#sentAt, this.clock.now()].slice(-Math.max(...rateLimits.map(({ count }) => count)));
    return refusal;
  }
}
