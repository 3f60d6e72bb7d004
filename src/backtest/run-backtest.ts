import { ModelError, TribunalError } from '../domain/errors.js';
import { usesModels } from '../domain/models/choice.js';
import type { Decision } from '../domain/records/decision.js';
import type { Trade } from '../domain/records/trade.js';
import type { Scoreboard } from '../domain/scoring/scoreboard.js';
import type { Settings } from '../domain/settings/settings.js';
import { isoTime } from '../domain/time.js';
import type { Trigger } from '../domain/triggers/trigger.js';
import { TRADES } from '../ports/collections.js';
import type { Committee } from '../ports/committee.js';
import type { Context } from '../steps/context.js';
import { runDirect } from '../steps/cycle/direct-runner.js';
import { readScoreboard } from '../steps/reflection/read-scoreboard.js';
import { reflect } from '../steps/reflection/reflect.js';
import { createReplay, type Replay } from '../wiring/replay.js';
import { buyAndHold } from './buy-and-hold.js';
import { ForgetfulStore } from './forgetful-store.js';
import { Members } from './members.js';
import type { EquityCurve } from './performance.js';
import { type Bounds, type Histories, type Period, periodOf } from './period.js';
import type { ReplayModels } from './replay-models.js';
import { ReportStore } from './report-store.js';
import { Tally } from './tally.js';
import { Watch } from './watch.js';

export interface BacktestPlan {
  /** Its `symbols` are the keys of `histories`. */
  settings: Settings;
  histories: Histories;
  bounds?: Bounds;
  /** Keeps the decisions in the replay's store, for a report. */
  keepRecords?: boolean;
  /** Changes who speaks. */
  recast?: ((committee: Committee, replay: Replay) => Committee) | undefined;
  /** The route through the steps: the direct runner, unless the state machine is being checked against it. */
  decide?: (context: Context, trigger: Trigger) => Promise<Decision>;
}

interface Attendance {
  /** Needed when a role runs on a model. */
  replayModels?: ReplayModels | undefined;
  onDecision?: (decision: Decision) => void;
}

export interface Backtest {
  replay: Replay;
  period: Period;
  curve: EquityCurve;
  buyAndHold: EquityCurve;
  /** By exit time. */
  trades: Trade[];
  /** The trades that only the end of their candles closed. */
  unfinished: ReadonlySet<string>;
  tally: Tally;
  exposedMs: number;
  scoreboard: Scoreboard;
}

/** A replay that has not started, so that its size and cost can be told first. */
export interface PreparedBacktest {
  decisions: number;
  run(attendance?: Attendance): Promise<Backtest>;
}

/** A model that fails this often in a row would only run up a bill. */
const MOST_FAILURES_IN_A_ROW = 10;

async function play(
  plan: BacktestPlan,
  replay: Replay,
  period: Period,
  { replayModels, onDecision }: Attendance,
): Promise<Backtest> {
  const { histories, recast, decide = runDirect } = plan;
  const { settings, store } = replay;
  const tally = new Tally();
  const onModels = usesModels(settings);
  if (onModels && replayModels) replay.committee = await replayModels.seat(replay, (reply) => tally.addReply(reply));
  if (recast) replay.committee = recast(replay.committee, replay);
  const watch = new Watch(replay, histories, period);

  const members = new Members(settings, period);
  const unfinished = new Set<string>();
  const letLeave = async (until: number): Promise<void> => {
    for (const { symbol, time } of members.leavingBy(until)) {
      await watch.advanceTo(time, undefined);
      const id = await watch.sellOut(symbol);
      if (id !== undefined) unfinished.add(id);
      members.moveTo(time);
    }
  };

  let failures = 0;
  for (const { time, symbols } of period.sittings) {
    await letLeave(time);
    await watch.advanceTo(time, symbols[0]);
    members.moveTo(time);
    for (const symbol of symbols) {
      const decision = await decide(replay, { kind: 'schedule', symbol, execute: false });
      replayModels?.stopIfUnanswered();
      if (decision.status === 'decided') failures = 0;
      else if (decision.status === 'failed' && (!onModels || ++failures === MOST_FAILURES_IN_A_ROW)) {
        const what = onModels ? `${failures} decisions in a row failed, the last` : 'The decision failed';
        throw new TribunalError(`${what} at ${isoTime(time)}: ${decision.error}`);
      }
      tally.add(decision);
      if (decision.usage.calls > 0) watch.modelCost = tally.costUsd.toNumber();
      onDecision?.(decision);
    }
  }
  if (tally.statuses.failed > 0 && tally.statuses.decided === 0) {
    throw new ModelError(`Every debate failed. The last: ${tally.lastError}`);
  }
  await letLeave(period.end);
  watch.finish(period.end);
  members.restore();
  for (const symbol of settings.symbols) await reflect(replay, symbol);

  const trades = (await store.list(TRADES)).map(({ value }) => value).sort((a, b) => a.exitTime - b.exitTime);
  const { curve, exposedMs } = watch;
  return {
    replay,
    period,
    curve,
    buyAndHold: buyAndHold(settings, histories, period),
    trades,
    unfinished,
    tally,
    exposedMs,
    scoreboard: await readScoreboard(replay, period.timeframe),
  };
}

/** The production steps on a replay clock, over a fresh paper account that lives in memory. */
export function prepareBacktest(plan: BacktestPlan): PreparedBacktest {
  const { settings, histories, bounds = {}, keepRecords } = plan;
  const store = keepRecords ? new ReportStore() : new ForgetfulStore();
  const replay = createReplay({ settings, histories, start: 0, store, unread: !keepRecords && !usesModels(settings) });
  const period = periodOf(settings, histories, replay.market, bounds);
  return {
    decisions: period.sittings.reduce((sum, { symbols }) => sum + symbols.length, 0),
    run: (attendance = {}) => play(plan, replay, period, attendance),
  };
}
