import * as z from 'zod';
import type { Settings } from '../settings/settings.js';
import { isAhead, isoTime, MINUTE_MS } from '../time.js';
import { startTime } from './stagger.js';
import { type Trigger, triggerSchema } from './trigger.js';

const SETTING_OF = {
  price_deviation: 'priceDeviation',
  price_spike: 'priceSpike',
  major_news: 'majorNews',
  review_due: 'reviewDue',
} as const;
export type WatchedKind = keyof typeof SETTING_OF;

/** What the monitor saw of one condition on one symbol. It reports nothing when it could not tell. */
export interface Sighting {
  kind: WatchedKind;
  symbol: string;
  /**
   * Null when the condition does not hold. `mark` stays the same for as long as it is the same crossing. That may be
   * months, so the question is worded only when it is asked.
   */
  crossing: { mark: string; question: () => string } | null;
}

export const watchSchema = z.object({
  /** By kind and symbol. */
  fired: z.record(z.string(), z.object({ mark: z.string().nullable(), at: z.number() })),
  /** Triggers wait here until they have been handed over, so that a failed send loses none. */
  outbox: z.array(triggerSchema),
});
export type Watch = z.infer<typeof watchSchema>;

export const NEW_WATCH: Watch = { fired: {}, outbox: [] };

/**
 * Fires once for each crossing, and not within the cooldown: a crossing that outlasts the cooldown fires at its end.
 * Crossings of one symbol that come together share one run. Returns `watch` itself when nothing changed.
 */
export function advanceWatch(watch: Watch, sightings: readonly Sighting[], settings: Settings, now: number): Watch {
  const changes: Watch['fired'] = {};
  const triggers = new Map<string, Trigger>();
  for (const { kind, symbol, crossing } of sightings) {
    const name = `${kind}:${symbol}`;
    let last = watch.fired[name];
    // A clock that was set back starts the cooldown again, and does not add the difference to it.
    if (last && isAhead(last.at, now)) last = changes[name] = { ...last, at: now };
    if (!crossing) {
      if (last?.mark) changes[name] = { mark: null, at: last.at };
      continue;
    }
    const cooldownMs = settings.triggers[SETTING_OF[kind]].cooldownMinutes * MINUTE_MS;
    if (last && (last.mark === crossing.mark || now - last.at < cooldownMs)) continue;
    changes[name] = { mark: crossing.mark, at: now };
    const shared = triggers.get(symbol);
    if (shared) {
      shared.question += ` ${crossing.question()}`;
      continue;
    }
    const startAt = startTime(settings, now, triggers.size);
    const key = `${name}:${isoTime(now)}`;
    triggers.set(symbol, { kind, symbol, question: crossing.question(), key, startAt, execute: false });
  }
  if (Object.keys(changes).length === 0) return watch;
  // A newer trigger replaces an unsent one of its symbol, which bounds the outbox however long sending fails.
  const unsent = watch.outbox.filter(({ symbol = '' }) => !triggers.has(symbol));
  return { fired: { ...watch.fired, ...changes }, outbox: [...unsent, ...triggers.values()] };
}
