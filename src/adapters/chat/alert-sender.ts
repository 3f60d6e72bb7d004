import type { ChannelName } from '../../domain/chat/channels.js';
import { dueOn, type KeyedAlert, refusedBy, takenBy, waitingText } from '../../domain/chat/waiting-alert.js';
import type { Settings } from '../../domain/settings/settings.js';
import { HOUR_MS, isRecent } from '../../domain/time.js';
import { ALERT_CHANNELS, type ChannelState } from '../../ports/alert-collections.js';
import type { Clock } from '../../ports/clock.js';
import type { Store } from '../../ports/store.js';
import { updateItem } from '../../ports/update-item.js';
import { alertMessage } from './alert-message.js';
import { RETRY_DELAYS_MS, type Refusal } from './channel.js';
import type { PacedChannel } from './paced-channel.js';
import { ifStoreAnswers, type WaitingAlerts } from './waiting-alerts.js';

/** A wait of this length is not sat out, but left to the next minute's `wake`. */
const NEXT_MINUTE_MS = 30_000;
/** A worker that dies while it sends holds the channel this long. */
const SENDING_MS = 30_000;
const POLL_MS = 500;

const IDLE: ChannelState = { at: 0, waitMs: 0, sending: false, failures: 0, problem: null };

export interface AlertSenderParts {
  settings: Settings;
  store: Store;
  clock: Clock;
  alerts: WaitingAlerts;
  /** The waiting alerts, with their channels. */
  list(): Promise<KeyedAlert[]>;
  warn(line: string): void;
}

/** Sends one channel its waiting alerts. Workers take turns through the store, so that each alert is sent once. */
export class AlertSender {
  /** As last read or written. It stands in while the store is away. */
  #state = IDLE;
  #draining: Promise<void> | undefined;
  #wanted = false;
  /** After a message of several alerts was refused, each goes alone, to find out which was meant. */
  #singly = false;
  #told: string | null = null;

  constructor(
    private readonly name: ChannelName,
    private readonly paced: PacedChannel,
    private readonly parts: AlertSenderParts,
  ) {}

  /** Sends what is due, in the background. */
  wake(): void {
    this.#wanted = true;
    this.#draining ??= this.#drain();
  }

  async drained(): Promise<void> {
    await this.#draining;
  }

  async #drain(): Promise<void> {
    while (this.#wanted) {
      this.#wanted = false;
      while ((await this.#due()).length > 0 && (await this.#takeTurn())) await this.#sendNext();
    }
    this.#singly = false;
    this.#draining = undefined;
  }

  async #due(): Promise<KeyedAlert[]> {
    return dueOn(this.name, await this.parts.list(), this.parts.clock.now(), this.#singly);
  }

  async #update(change: (state: ChannelState) => ChannelState): Promise<void> {
    const stored = await ifStoreAnswers(updateItem(this.parts.store, ALERT_CHANNELS, this.name, IDLE, change));
    this.#state = stored ?? change(this.#state);
  }

  /** False when the channel is to be left alone for longer than is worth waiting. */
  async #takeTurn(): Promise<boolean> {
    const { clock } = this.parts;
    for (;;) {
      const now = clock.now();
      let mine: ChannelState | undefined;
      await this.#update((state) => {
        if (state.waitMs > 0 && isRecent(state.at, now, state.waitMs)) return state;
        mine = { ...state, at: now, waitMs: SENDING_MS, sending: true };
        return mine;
      });
      const { at, waitMs, sending } = this.#state;
      if (this.#state === mine) return true;
      if (!sending && waitMs >= NEXT_MINUTE_MS) return false;
      await clock.sleep(sending ? POLL_MS : at + waitMs - now);
    }
  }

  async #sendNext(): Promise<void> {
    const { settings, clock, alerts } = this.parts;
    // Read again, because the worker whose turn it was may have sent them.
    const due = await this.#due();
    const { holds, parts } = alertMessage(due, this.paced.channel, settings, clock.now());
    let refusal: Refusal | null = null;
    for (const part of parts) refusal ??= await this.paced.send(part);

    if (refusal && !refusal.passing && holds.length > 1) this.#singly = true;
    else if (!refusal?.passing) {
      for (const { key, alert } of holds) {
        alerts.note({ key, alert: refusal ? refusedBy(alert, this.name, clock.now()) : takenBy(alert, this.name) });
      }
    }
    await ifStoreAnswers(alerts.save());
    await this.#endTurn(refusal);
    await this.#tell(refusal);
  }

  #endTurn(refusal: Refusal | null): Promise<void> {
    const { failures } = this.#state;
    const backOffMs = Math.max(
      RETRY_DELAYS_MS[failures] ?? NEXT_MINUTE_MS,
      Math.min(refusal?.retryAfterMs ?? 0, HOUR_MS),
    );
    const next = {
      ...IDLE,
      at: this.parts.clock.now(),
      problem: refusal?.problem ?? null,
      ...(refusal?.passing && { waitMs: backOffMs, failures: failures + 1 }),
    };
    return this.#update(() => next);
  }

  /** A problem is told once, and a passing one only when the quick retries have not got past it. */
  async #tell(refusal: Refusal | null): Promise<void> {
    if (refusal?.passing && this.#state.waitMs < NEXT_MINUTE_MS) return;
    const problem = refusal?.problem ?? null;
    if (problem && problem !== this.#told) {
      const { length } = (await this.parts.list()).filter(({ alert }) => alert.channels?.[this.name]);
      this.parts.warn(`${waitingText(length, this.paced.channel.name)}: ${problem}`);
    }
    this.#told = problem;
  }
}
