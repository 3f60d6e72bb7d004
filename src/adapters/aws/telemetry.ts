import { Logger } from '@aws-lambda-powertools/logger';
import { Metrics } from '@aws-lambda-powertools/metrics';
import type { Context as Invocation } from 'aws-lambda';
import type { Health } from '../../domain/account/health.js';
import type { Notice } from '../../domain/records/notice.js';
import { METRIC_NAMESPACE } from './names.js';

/** JSON logs, and metrics written into them. Neither makes a network call. */
export class Telemetry {
  readonly log: Logger;
  readonly #metrics: Metrics;

  /** `name` is the installation's, and every metric's `service` dimension. */
  constructor(name: string) {
    this.log = new Logger({ serviceName: name });
    this.#metrics = new Metrics({ namespace: METRIC_NAMESPACE, serviceName: name });
  }

  #publish(values: Record<string, number>): void {
    for (const [metric, value] of Object.entries(values)) this.#metrics.addMetric(metric, 'Count', value);
    this.#metrics.publishStoredMetrics();
  }

  /** Every line from here on carries the request and, where the event names one, the decision. */
  begin(invocation: Invocation, event: unknown): void {
    this.log.resetKeys();
    this.log.addContext(invocation);
    this.#follow(event);
  }

  finish(result: unknown): void {
    this.#follow(result);
    this.log.info('Done', { result });
  }

  #follow(value: unknown): void {
    const { id } = (value ?? {}) as { id?: unknown };
    if (typeof id === 'string' && /^\d{8}-\d+$/.test(id)) this.log.appendKeys({ decisionId: id });
  }

  /** Repeats each standing fault, so that its alarm stays on until the fault is gone. */
  recordHealth({ unresolved, unprotected, locks }: Health): void {
    const faults = { unresolved_order: unresolved, no_stop: unprotected, protection_lock: locks };
    for (const [code, { length }] of Object.entries(faults)) if (length > 0) this.#publish({ [code]: length });
  }

  /** Written at once, so that an alarm sounds even when the function is then cut off. */
  record(notice: Notice): void {
    if (notice.kind === 'alert') {
      this.log.error(notice.message, { alert: notice.code, symbol: notice.symbol });
      this.#publish({ [notice.code]: 1 });
    } else if (notice.kind === 'verdict') {
      const { id, symbol, status, action, usage } = notice.decision;
      this.log.info('Decision recorded', { decisionId: id, symbol, status, action: action.kind, code: action.code });
      if (usage.calls > 0) this.#publish({ model_usd: Number(usage.costUsd) });
    } else if (notice.kind === 'fill') {
      const { decisionId, symbol, side, purpose, quantity, fillPrice } = notice.tca;
      this.log.info('Order filled', { decisionId, symbol, side, purpose, quantity, fillPrice });
    } else if (notice.kind === 'closed') {
      const { id, symbol, exitReason, pnl } = notice.trade;
      this.log.info('Position closed', { decisionId: id, symbol, exitReason, pnl });
      this.#publish({ pnl: Number(pnl) });
    }
  }
}
