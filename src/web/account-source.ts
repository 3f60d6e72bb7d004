import type { Account } from '../domain/account/account.js';
import { healthOf } from '../domain/account/health.js';
import { messageOf } from '../domain/errors.js';
import { timeframeMs } from '../domain/market/candle.js';
import { decisionKey } from '../domain/records/decision.js';
import { HOUR_MS } from '../domain/time.js';
import { ACCOUNT, ACCOUNT_KEY, DECISIONS, PREDICTIONS } from '../ports/collections.js';
import type { With } from '../steps/context.js';
import { assembleDecision } from '../steps/cycle/assemble-decision.js';
import { PART_NAMES, PARTS } from '../steps/cycle/parts.js';
import { loadRun } from '../steps/cycle/wrapper.js';
import { readSpend } from '../steps/models/budget.js';
import { readCalls, readUsage } from '../steps/models/usage.js';
import { DAILY_MARKS, type DailyMark } from '../steps/reflection/collections.js';
import { readAccount } from '../steps/trading/account-item.js';
import { readEquity } from './equity-curve.js';
import type { Source } from './page-data.js';
import { readOverview, rowOf } from './read-overview.js';

const ROWS_A_PAGE = 500;
const NEWEST_TRADES = 500;
/** Longer than a run with every wait switched on. One that is still unrecorded by then has died. */
const LONGEST_RUN_MS = 3 * HOUR_MS;

function alarms(account: Account, now: number): string[] {
  const { unresolved, unprotected, locks } = healthOf(account, now);
  return [
    ...unprotected.map((symbol) => `${symbol} has a position but no stop that is known to rest.`),
    ...unresolved.map((symbol) => `An order on ${symbol} is unresolved: Tribunal does not yet know whether it filled.`),
    ...locks.map(({ message }) => message),
    ...(account.paused ? ['Entries are paused. `tribunal resume` allows them again.'] : []),
  ];
}

/** A local or deployed account, as the dashboard reads it. Nothing here writes. */
export function accountSource(context: With<'market'>): Required<Source> {
  const { store, settings, clock, market } = context;
  const marks = new Map<string, DailyMark>();
  let newestDay: string | undefined;
  let recorded = new Set<string>();

  return {
    async overview() {
      const [overview, account, spendToday] = await Promise.all([
        readOverview(context, NEWEST_TRADES),
        readAccount(store),
        readSpend(context),
      ]);
      return { ...overview, warnings: alarms(account, clock.now()), spendToday };
    },

    async equity() {
      // Earlier days never change, so they are read once.
      for (const { key, value } of await store.list(DAILY_MARKS, { from: newestDay })) {
        marks.set(key, value);
        newestDay = key.split('#')[0];
      }
      return readEquity(context, [...marks.values()]);
    },

    async rows(before) {
      const to = before && decisionKey(before);
      const entries = await store.list(PREDICTIONS, { to, newestFirst: true, limit: ROWS_A_PAGE + 2 });
      const rows = entries.filter(({ key }) => key !== to).map(({ value }) => rowOf(value));
      return { rows: rows.slice(0, ROWS_A_PAGE), more: rows.length > ROWS_A_PAGE };
    },

    async chart(symbol, count) {
      const { timeframe } = market;
      const now = clock.now();
      try {
        const candles = await market.candles(symbol, Math.max(0, now - count * timeframeMs(timeframe)), now);
        return { timeframe, candles, more: candles.length > 0.9 * count, problem: null };
      } catch (error) {
        return { timeframe, candles: [], more: false, problem: messageOf(error) };
      }
    },

    async debate(id) {
      const stored = await store.get(DECISIONS, decisionKey(id));
      if (stored) return { decision: stored.value, heard: null };
      const [run, usage] = await Promise.all([loadRun(store, id, PART_NAMES), readUsage(store, id)]);
      return run.opening ? { decision: assembleDecision(context, run, usage), heard: Object.keys(run) } : null;
    },

    calls: (id) => readCalls(store, id),

    async pulse() {
      const [account, openings] = await Promise.all([
        store.get(ACCOUNT, ACCOUNT_KEY),
        store.list(PARTS.opening, { newestFirst: true, limit: 5 + settings.symbols.length }),
      ]);
      const recent = openings.map(({ value }) => value).filter(({ asOf }) => clock.now() - asOf < LONGEST_RUN_MS);
      const runs = await Promise.all(
        recent.map(async ({ id, symbol }) => {
          const done = recorded.has(id) || (await store.get(PREDICTIONS, decisionKey(id))) !== undefined;
          return { id, symbol, heard: done ? null : Object.keys(await loadRun(store, id, PART_NAMES)) };
        }),
      );
      recorded = new Set(runs.filter(({ heard }) => !heard).map(({ id }) => id));
      const running = runs.flatMap(({ heard, ...run }) => (heard ? [{ ...run, heard }] : []));
      return { stamp: [account?.version, openings[0]?.key, ...running.map(({ id }) => id)].join(' '), running };
    },
  };
}
