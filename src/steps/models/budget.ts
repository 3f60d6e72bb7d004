import type { Decimal } from '../../domain/decimal.js';
import { BudgetError } from '../../domain/errors.js';
import { worstCost } from '../../domain/models/cost.js';
import {
  type Claim,
  committedUsd,
  type Limits,
  NO_SPEND,
  reserve,
  type Spend,
  type Standing,
  settle,
  spendSchema,
  standingOf,
} from '../../domain/models/spend.js';
import { byteLength } from '../../domain/models/text-size.js';
import type { Settings } from '../../domain/settings/settings.js';
import { isoDate } from '../../domain/time.js';
import { CallError, type Model, type ModelReply, type ModelRequest } from '../../ports/model.js';
import type { Collection } from '../../ports/store.js';
import type { Core } from '../context.js';
import { mergedUpdates } from './merged-updates.js';

export const SPEND: Collection<Spend> = { name: 'spend', format: 1, schema: spendSchema, keepDays: 30 };

const POLL_MS = 250;

interface Purse {
  scope: 'run' | 'day';
  key: string;
  limits: Limits;
}

export function runPurse({ llm: { budget } }: Settings, decisionId: string): Purse {
  return { scope: 'run', key: `run#${decisionId}`, limits: { calls: budget.runCalls, usd: budget.runUsd } };
}

function dayPurse({ llm: { budget }, symbols }: Settings, now: number): Purse {
  const calls = budget.dayCalls ?? Math.max(500, 100 * symbols.length);
  return { scope: 'day', key: `day#${isoDate(now)}`, limits: { calls, usd: budget.dayUsd } };
}

export interface DaySpend {
  /** The UTC date. */
  day: string;
  calls: number;
  /** Calls in flight count at their worst case. */
  costUsd: Decimal;
  limitCalls: number;
  limitUsd: number;
}

export async function readSpend({
  store,
  settings,
  clock,
}: Pick<Core, 'store' | 'settings' | 'clock'>): Promise<DaySpend> {
  const now = clock.now();
  const { key, limits } = dayPurse(settings, now);
  const spend = (await store.get(SPEND, key))?.value ?? NO_SPEND;
  return {
    day: isoDate(now),
    calls: spend.calls,
    costUsd: committedUsd(spend),
    limitCalls: limits.calls,
    limitUsd: limits.usd,
  };
}

function refusal({ scope, limits }: Purse, standing: Standing, claim: Claim): string {
  const orWait = scope === 'day' ? ', or wait for midnight UTC' : '';
  return standing === 'calls_spent'
    ? `The ${scope}'s budget of ${limits.calls} model calls is spent. Raise llm.budget.${scope}Calls${orWait}.`
    : `The ${scope}'s model budget of $${limits.usd} has no room for a call that could cost $${Number(claim.usd).toFixed(4)}. Raise llm.budget.${scope}Usd or lower llm.maxOutputTokens${orWait}.`;
}

/**
 * Puts models under the run and day budgets. A call's worst case is reserved by conditional write before it is made,
 * and replaced by its real cost afterwards, so neither concurrent runs nor a crash can overspend.
 */
export function budgeted(
  core: Pick<Core, 'settings' | 'store' | 'clock' | 'notifier' | 'uniqueId'>,
): (model: Model) => Model {
  const { settings, clock, notifier } = core;
  const update = mergedUpdates(core.store, SPEND, NO_SPEND);

  async function take(purse: Purse, claim: Claim, deadline: number): Promise<void> {
    let standing = 'wait' as Standing;
    let first = false;
    for (;;) {
      const timed = { ...claim, time: clock.now() };
      await update(purse.key, (spend) => {
        standing = standingOf(spend, timed, purse.limits);
        if (standing === 'granted') return reserve(spend, timed);
        first = standing !== 'wait' && (spend.alertedBy ?? claim.id) === claim.id;
        return first ? { ...spend, alertedBy: claim.id } : spend;
      });
      if (standing === 'granted') return;
      if (standing !== 'wait' || clock.now() >= deadline) break;
      await clock.sleep(POLL_MS);
    }
    const message = refusal(purse, standing, claim);
    if (first) notifier.notify({ kind: 'alert', code: 'budget_spent', symbol: null, message });
    throw new BudgetError(message);
  }

  async function complete(model: Model, request: ModelRequest): Promise<ModelReply> {
    const time = clock.now();
    const usd = worstCost(model.choice, byteLength(JSON.stringify([request.messages, request.schema])));
    const claim = { id: core.uniqueId(), usd, time };
    const held: Purse[] = [];
    let cost = '0';
    try {
      for (const purse of [runPurse(settings, request.decisionId), dayPurse(settings, time)]) {
        // Half of the time is kept for the call itself.
        await take(purse, claim, time + request.timeLeftMs / 2);
        if (usd !== '0') held.push(purse);
      }
      cost = usd;
      const reply = await model.complete({ ...request, timeLeftMs: request.timeLeftMs - (clock.now() - time) });
      cost = reply.costUsd;
      return reply;
    } catch (error) {
      if (error instanceof CallError && !error.mayBeBilled) cost = '0';
      throw error;
    } finally {
      // A hold that cannot be settled stays counted, which is no reason to lose a reply that was paid for.
      await Promise.allSettled(held.map(({ key }) => update(key, (spend) => settle(spend, claim.id, cost))));
    }
  }

  return (model) => ({ choice: model.choice, complete: (request) => complete(model, request) });
}
