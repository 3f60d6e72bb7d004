import type { Decimal } from '../../domain/decimal.js';
import { BudgetError } from '../../domain/errors.js';
import { worstCost } from '../../domain/models/cost.js';
import {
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
import { isoDate, isRecent } from '../../domain/time.js';
import { CallError, type Model } from '../../ports/model.js';
import type { Collection, Store } from '../../ports/store.js';
import type { Core } from '../context.js';
import { sharedItems } from './shared-items.js';

const SPEND: Collection<Spend> = { name: 'spend', format: 1, schema: spendSchema, keepDays: 30 };

const POLL_MS = 250;

interface Purse {
  scope: 'run' | 'day';
  key: string;
  limits: Limits;
}

function runKey(decisionId: string): string {
  return `run#${decisionId}`;
}

/** For a store that expires nothing, in a process that lives long. */
export function forgetRun(store: Store, decisionId: string): Promise<void> {
  return store.remove(SPEND, runKey(decisionId));
}

function runPurse({ llm: { budget } }: Settings, decisionId: string): Purse {
  return { scope: 'run', key: runKey(decisionId), limits: { calls: budget.runCalls, usd: budget.runUsd } };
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

function refusal({ scope, limits }: Purse, standing: Standing, usd: Decimal): string {
  const orWait = scope === 'day' ? ', or wait for midnight UTC' : '';
  return standing === 'calls_spent'
    ? `The ${scope}'s budget of ${limits.calls} model calls is spent. Raise llm.budget.${scope}Calls${orWait}.`
    : `The ${scope}'s model budget of $${limits.usd} has no room for a call that could cost $${Number(usd).toFixed(4)}. Raise llm.budget.${scope}Usd or lower llm.maxOutputTokens${orWait}.`;
}

interface Expense {
  /** Null for work that belongs to no one decision, which only the day's budget pays for. */
  decisionId: string | null;
  worstUsd: Decimal;
  timeLeftMs: number;
}

/** Runs `call` if the budgets allow it, and throws a BudgetError if not. */
export type Budget = <T extends { costUsd: Decimal }>(
  expense: Expense,
  call: (timeLeftMs: number) => Promise<T>,
) => Promise<T>;

/**
 * The run and day budgets. A call's worst case is reserved by conditional write before it is made, and replaced by
 * its real cost afterwards, so neither concurrent runs nor a crash can overspend.
 */
export function createBudget(
  core: Pick<Core, 'settings' | 'store' | 'clock' | 'uniqueId'> &
    Partial<Pick<Core, 'notifier'>> & { dayStore?: Store },
): Budget {
  const { settings, clock, notifier } = core;
  const spendOf = {
    run: sharedItems(core.store, SPEND, NO_SPEND),
    day: sharedItems(core.dayStore ?? core.store, SPEND, NO_SPEND),
  };

  async function take(purse: Purse, id: string, usd: Decimal, since: number, waitMs: number): Promise<void> {
    let standing = 'wait' as Standing;
    let alerts = false;
    for (;;) {
      const reservation = { id, usd, time: clock.now() };
      await spendOf[purse.scope](purse.key).update((spend) => {
        standing = standingOf(spend, reservation, purse.limits);
        if (standing === 'granted') return reserve(spend, reservation);
        alerts = notifier !== undefined && standing !== 'wait' && (spend.alertedBy ?? id) === id;
        return alerts ? { ...spend, alertedBy: id } : spend;
      });
      if (standing === 'granted') return;
      if (standing !== 'wait' || !isRecent(since, clock.now(), waitMs)) break;
      await clock.sleep(POLL_MS);
    }
    const message = refusal(purse, standing, usd);
    if (alerts) notifier?.notify({ kind: 'alert', code: 'budget_spent', symbol: null, message });
    throw new BudgetError(message);
  }

  return async ({ decisionId, worstUsd, timeLeftMs }, call) => {
    const start = clock.now();
    const id = core.uniqueId();
    const purses = [...(decisionId === null ? [] : [runPurse(settings, decisionId)]), dayPurse(settings, start)];
    const held: Purse[] = [];
    let cost = '0';
    try {
      for (const purse of purses) {
        // Half of the time is kept for the call itself.
        await take(purse, id, worstUsd, start, timeLeftMs / 2);
        if (worstUsd !== '0') held.push(purse);
      }
      cost = worstUsd;
      const result = await call(timeLeftMs - (clock.now() - start));
      cost = result.costUsd;
      return result;
    } catch (error) {
      if (error instanceof CallError && !error.mayBeBilled) cost = '0';
      throw error;
    } finally {
      // A hold that cannot be settled stays counted, which is no reason to lose a reply that was paid for.
      await Promise.allSettled(
        held.map(({ scope, key }) => spendOf[scope](key).update((spend) => settle(spend, id, cost))),
      );
    }
  };
}

export function underBudget(budget: Budget, model: Model): Model {
  return {
    choice: model.choice,
    complete(request) {
      const { decisionId, messages, schema } = request;
      const worstUsd = worstCost(model.choice, byteLength(JSON.stringify([messages, schema])));
      const expense = { decisionId, worstUsd, timeLeftMs: request.timeLeftMs };
      return budget(expense, (timeLeftMs) => model.complete({ ...request, timeLeftMs }));
    },
  };
}
