import { dec } from '../domain/decimal.js';
import type { RegimeName } from '../domain/market/snapshot.js';
import type { Decision } from '../domain/records/decision.js';
import type { TriggerKind } from '../domain/triggers/trigger.js';
import type { ModelReply } from '../ports/model.js';

/** What a run's decisions add up to. It is all that a replay keeps of them. */
export class Tally {
  readonly statuses = { decided: 0, skipped: 0, failed: 0 };
  readonly triggers = new Map<TriggerKind, number>();
  readonly symbols = new Map<string, number>();
  /** By the id of each entry: the limit that set its size, and its risk in percent of equity. */
  readonly entries = new Map<string, { limit: string; riskPct: number }>();
  held = 0;
  readonly holdCodes = new Map<string, number>();
  readonly regimes = new Map<RegimeName, number>();
  calls = 0;
  unusable = 0;
  costUsd = dec(0);
  /** Bull's and bear's arguments, when a model made them. */
  arguments = 0;
  unverified = 0;
  replies = 0;
  latencyMs = 0;
  lastError: string | null = null;

  get total(): number {
    return this.statuses.decided + this.statuses.skipped + this.statuses.failed;
  }

  addReply({ latencyMs }: ModelReply): void {
    this.replies += 1;
    this.latencyMs += latencyMs;
  }

  add({ id, symbol, trigger, status, error, briefing, action, usage, bull, bear }: Decision): void {
    this.statuses[status] += 1;
    this.triggers.set(trigger, (this.triggers.get(trigger) ?? 0) + 1);
    if (status === 'failed') this.lastError = error;
    else if (action.kind === 'hold') {
      this.held += 1;
      this.holdCodes.set(action.code, (this.holdCodes.get(action.code) ?? 0) + 1);
    }
    if (action.kind === 'enter') {
      const { at_risk: atRisk = 0, equity = 1 } = action.numbers;
      this.entries.set(id, { limit: action.code, riskPct: (100 * atRisk) / equity });
    }
    this.symbols.set(symbol, (this.symbols.get(symbol) ?? 0) + 1);
    const regime = briefing?.snapshot.regime.name;
    if (regime) this.regimes.set(regime, (this.regimes.get(regime) ?? 0) + 1);
    if (usage.calls === 0) return;

    this.calls += usage.calls;
    this.unusable += usage.unusable;
    this.costUsd = this.costUsd.plus(usage.costUsd);
    for (const side of [bull, bear]) {
      if (!side || side.speaker === 'rules') continue;
      this.arguments += side.arguments.length;
      this.unverified += side.arguments.filter(({ verified }) => !verified).length;
    }
  }
}
