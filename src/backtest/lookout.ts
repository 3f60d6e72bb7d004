import { type Timeframe, timeframeMs } from '../domain/market/candle.js';
import type { Decision } from '../domain/records/decision.js';
import type { Settings } from '../domain/settings/settings.js';
import { MINUTE_MS } from '../domain/time.js';
import { sightDeviation, sightSpike } from '../domain/triggers/price-moves.js';
import { NEAR_MS, type Review, sightReview } from '../domain/triggers/review-due.js';
import type { Trigger } from '../domain/triggers/trigger.js';
import { advanceWatch, NEW_WATCH, type Sighting, type Watch } from '../domain/triggers/watch.js';
import { REVIEWS } from '../steps/cycle/reviews.js';
import { readAccount } from '../steps/trading/account-item.js';
import type { Replay } from '../wiring/replay.js';
import type { Period } from './period.js';
import type { Track } from './track.js';

/** A longer candle does not say how fast its move was. */
export function showsSpikes(timeframe: Timeframe, { triggers }: Settings): boolean {
  return timeframeMs(timeframe) <= triggers.priceSpike.withinMinutes * MINUTE_MS;
}

interface Watched {
  from: number;
  to: number;
  watch: Watch;
  review: Review | undefined;
  lastWindow: number;
}

/**
 * Starts the runs that the monitor would, by its rules and cooldowns. It looks when a symbol's candle closes and the
 * next one opens, because no order could be filled in between.
 */
export class Lookout {
  readonly #settings: Settings;
  readonly #symbols: Map<string, Watched>;
  #moves: { trigger: Trigger; held: boolean }[] = [];
  #reviews: Track[] = [];

  constructor(
    private readonly replay: Replay,
    { stays }: Period,
  ) {
    // A replay decides all symbols at the window itself.
    this.#settings = { ...replay.settings, schedule: { ...replay.settings.schedule, staggerSeconds: 0 } };
    this.#symbols = new Map(
      [...stays].map(([symbol, stay]) => [symbol, { ...stay, watch: NEW_WATCH, review: undefined, lastWindow: 0 }]),
    );
  }

  #fire(watched: Watched, sightings: Sighting[], time: number): Trigger | undefined {
    const watch = advanceWatch(watched.watch, sightings, this.#settings, time);
    if (watch === watched.watch) return undefined;
    watched.watch = { ...watch, outbox: [] };
    const [sent] = watch.outbox;
    if (!sent) return undefined;
    const { startAt: _, ...trigger } = sent;
    return trigger;
  }

  /** A window that had to wait for an open is later than the schedule says, so `sightReview` cannot see it. */
  #isDue({ review, lastWindow }: Watched, held: boolean, time: number): boolean {
    return review !== undefined && review.dueAt <= time && (held || lastWindow < review.dueAt);
  }

  /** Looks at a symbol whose candle has just closed, and tells whether a run may be due. */
  look(track: Track, time: number): boolean {
    const { symbol, exposure, candle } = track;
    const watched = this.#symbols.get(symbol);
    if (!watched || time < watched.from || time >= watched.to || !track.opensAt(time)) return false;
    const settings = this.#settings;
    const { priceDeviation, priceSpike, reviewDue } = settings.triggers;
    const held = exposure !== null;

    const sightings = held && priceDeviation.enabled ? sightDeviation(settings, exposure.position, candle.close) : [];
    if (priceSpike.enabled && showsSpikes(track.timeframe, settings)) {
      sightings.push(...sightSpike(settings, symbol, track.since(time - priceSpike.withinMinutes * MINUTE_MS)));
    }
    const trigger = sightings.length > 0 ? this.#fire(watched, sightings, time) : undefined;
    if (trigger) this.#moves.push({ trigger, held });
    const due = reviewDue.enabled && this.#isDue(watched, held, time);
    if (due) this.#reviews.push(track);
    return due || trigger !== undefined;
  }

  /** The runs for the price moves that were seen. Symbols with a position come first, as they do live. */
  takeMoves(): Trigger[] {
    return this.#moves
      .splice(0)
      .sort((a, b) => Number(b.held) - Number(a.held))
      .map(({ trigger }) => trigger);
  }

  /** The reviews that fell due during the last candle, and that no run has made since. */
  async takeReviews(time: number): Promise<Trigger[]> {
    if (this.#reviews.length === 0) return [];
    const { positions } = await readAccount(this.replay.store);
    return this.#reviews.splice(0).flatMap(({ symbol, candle }) => {
      const watched = this.#symbols.get(symbol) as Watched;
      const held = symbol in positions;
      if (!watched.review || !this.#isDue(watched, held, time)) return [];
      // The monitor would have asked when the review fell due and, if a window was near, again once that had passed.
      const first = Math.max(watched.review.dueAt, candle.time);
      for (const moment of [first, Math.min(time, first + 2 * NEAR_MS + MINUTE_MS)]) {
        const sightings = sightReview(this.#settings, symbol, watched.review, held, moment);
        if (sightings.length > 0) return this.#fire(watched, sightings, time) ?? [];
      }
      return [];
    });
  }

  async note({ symbol, trigger, asOf, verdict }: Decision): Promise<void> {
    const watched = this.#symbols.get(symbol) as Watched;
    if (trigger === 'schedule') watched.lastWindow = asOf;
    if (verdict) watched.review = (await this.replay.store.get(REVIEWS, symbol))?.value;
  }
}
