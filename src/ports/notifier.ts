import type { Notice } from '../domain/records/notice.js';

export interface Notifier {
  /** Returns at once and never throws, so that no message can delay an order. */
  notify(notice: Notice): void;
  /** Waits, for a bounded time, until what was queued has been delivered. Never throws. */
  flush(): Promise<void>;
}
