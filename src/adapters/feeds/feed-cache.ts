import { createHash } from 'node:crypto';
import * as z from 'zod';
import { messageOf } from '../../domain/errors.js';
import { headlineSchema } from '../../domain/market/history.js';
import { HOUR_MS, isAhead, MINUTE_MS } from '../../domain/time.js';
import type { Clock } from '../../ports/clock.js';
import type { Collection, Store } from '../../ports/store.js';
import { updateItem } from '../../ports/update-item.js';
import { type Answer, ask } from './ask.js';
import { type Delivery, HISTORY_DAYS, type Source } from './source.js';

export interface Cached {
  /** The last that arrived. It outlives a failure, and its facts lapse as they grow stale. */
  delivery: Delivery;
  problem: string | null;
}

interface Item extends Cached {
  failures: number;
  /** Nobody asks the provider before this. */
  dueAt: number;
  /** Someone is asking now, and has until `dueAt`. */
  refreshing: boolean;
  writtenAt: number;
}

const seriesSchema = z.record(z.string(), z.array(z.object({ knownAt: z.number(), value: z.number() })));

function fromFormat1(stored: unknown): unknown {
  const { claimed, ...item } = stored as { claimed: boolean };
  return { ...item, refreshing: claimed, writtenAt: 0 };
}

export const FEED_CACHE: Collection<Item> = {
  name: 'feed',
  format: 2,
  upgrades: [fromFormat1],
  keepDays: HISTORY_DAYS,
  schema: z.object({
    delivery: z.object({
      series: seriesSchema.optional(),
      coins: z.record(z.string(), seriesSchema).optional(),
      headlines: z.array(headlineSchema).optional(),
    }),
    problem: z.string().nullable(),
    failures: z.number(),
    dueAt: z.number(),
    refreshing: z.boolean(),
    writtenAt: z.number(),
  }),
};

const NEVER_ASKED: Item = { delivery: {}, problem: null, failures: 0, dueAt: 0, refreshing: false, writtenAt: 0 };
const POLL_MS = 250;
const REFRESH_SLACK_MS = 2000;
const MAX_WAIT_MS = 6 * HOUR_MS;

function isDue({ dueAt, writtenAt }: Item, now: number): boolean {
  return now >= dueAt || isAhead(writtenAt, now);
}

function itemAfter(answer: Answer, before: Item, source: Source, now: number): Item {
  if (answer.problem === undefined) {
    // On the clock's own marks, so that a row published before the hour is seen by a decision on the hour.
    const dueAt = (Math.floor(now / source.refreshMs) + 1) * source.refreshMs;
    return { ...NEVER_ASKED, delivery: answer.delivery, dueAt, writtenAt: now };
  }
  const backOffMs = Math.min(source.refreshMs, (source.retryMs ?? MINUTE_MS) * 2 ** before.failures);
  const dueAt = now + Math.max(backOffMs, Math.min(answer.retryAfterMs, MAX_WAIT_MS));
  return {
    ...before,
    problem: answer.problem,
    failures: before.failures + 1,
    dueAt,
    refreshing: false,
    writtenAt: now,
  };
}

/** Whoever finds an item due marks it and asks; the others wait. Many symbols and processes so make one request. */
export class FeedCache {
  readonly #pending = new Map<string, Promise<Cached>>();

  constructor(
    private readonly store: Store,
    private readonly clock: Clock,
    private readonly timeoutMs: number,
  ) {}

  /** Never throws. */
  read(source: Source): Promise<Cached> {
    const key = `${source.feed}#${createHash('sha256').update(source.identity).digest('hex').slice(0, 16)}`;
    const pending =
      this.#pending.get(key) ??
      this.#refreshed(source, key)
        .catch((error) => ({ delivery: {}, problem: `the cache failed: ${messageOf(error)}` }))
        .finally(() => this.#pending.delete(key));
    this.#pending.set(key, pending);
    return pending;
  }

  async #refreshed(source: Source, key: string): Promise<Cached> {
    const { store, clock, timeoutMs } = this;
    for (let waitedMs = 0; ; waitedMs += POLL_MS) {
      let begun: Item | undefined;
      const item = await updateItem(store, FEED_CACHE, key, NEVER_ASKED, (stored) => {
        const now = clock.now();
        if (!isDue(stored, now) || waitedMs > timeoutMs) return stored;
        begun = { ...stored, refreshing: true, dueAt: now + timeoutMs + REFRESH_SLACK_MS, writtenAt: now };
        return begun;
      });
      const now = clock.now();
      if (item === begun) {
        const next = itemAfter(await ask(source, now, item.delivery, timeoutMs), item, source, now);
        await updateItem(store, FEED_CACHE, key, NEVER_ASKED, (stored) =>
          stored.dueAt === item.dueAt ? next : stored,
        );
        return next;
      }
      if (!isDue(item, now) && !item.refreshing) return item;
      if (waitedMs > timeoutMs) return { ...item, problem: `${source.provider} has not answered yet` };
      await clock.sleep(POLL_MS);
    }
  }
}
