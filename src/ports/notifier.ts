import type { Notice } from '../domain/records/notice.js';

/** One that has nowhere to deliver keeps no alerts, and lacks the optional methods. */
export interface Notifier {
  /** Returns at once and never throws, so that no message can delay an order. */
  notify(notice: Notice): void;
  /** Waits until the alerts so far are in the store, and throws if they are not. It waits for no chat service. */
  stored?(): Promise<void>;
  /** Starts on the alerts that wait in the store, whoever raised them. Returns at once and never throws. */
  sendWaiting?(): void;
  /** Waits, for a bounded time, until what was queued has been delivered. Never throws. */
  flush(): Promise<void>;
}
