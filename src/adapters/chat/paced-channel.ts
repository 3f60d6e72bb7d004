import type { Clock } from '../../ports/clock.js';
import type { Channel, Refusal } from './channel.js';
import { sendMessage } from './send-message.js';

/** One request at a time to a channel, within its rate limits. */
export class PacedChannel {
  /** When the latest requests were answered, as far back as the limits look. */
  #sentAt: number[] = [];
  #last: Promise<unknown> = Promise.resolve();

  constructor(
    readonly channel: Channel,
    private readonly clock: Clock,
  ) {}

  /** One attempt with escaped text. It never throws. */
  send(text: string): Promise<Refusal | null> {
    const sent = this.#last.then(() => this.#attempt(text));
    this.#last = sent;
    return sent;
  }

  async #attempt(text: string): Promise<Refusal | null> {
    const { channel, clock } = this;
    const now = clock.now();
    // After the clock is set back, they would seem to lie ahead.
    this.#sentAt = this.#sentAt.map((time) => Math.min(time, now));
    const { rateLimits } = channel;
    const freeAt = Math.max(...rateLimits.map(({ count, perMs }) => (this.#sentAt.at(-count) ?? -Infinity) + perMs));
    if (freeAt > now) await clock.sleep(freeAt - now);
    const refusal = await sendMessage(channel, text, clock.now());
    this.#sentAt = [...this.#sentAt, clock.now()].slice(-Math.max(...rateLimits.map(({ count }) => count)));
    return refusal;
  }
}
