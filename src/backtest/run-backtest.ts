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
import { lineUpWindow } from '../steps/basket/line-up-window.js';
import type { Context } from '../steps/context.js';
import { runDirect } from '../steps/cycle/direct-runner.js';
import { readScoreboard } from '../steps/reflection/read-scoreboard.js';
import { reflect } from '../steps/reflection/reflect.js';
import { createReplay, type Replay } from '../wiring/replay.js';
import { buyAndHold } from './buy-and-hold.js';
import { ForgetfulStore } from './forgetful-store.js';
import { Lookout } from './lookout.js';
import { Members } from './members.js';
import type { EquityCurve } from './performance.js';
import { type Bounds, type Histories, type Period, periodOf } from './period.js';
import type { ReplayModels } from './replay-models.js';
import { ReportStore } from './report-store.js';
import { Tally } from './tally.js';
import { type Exposed, Watch } from './watch.js';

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
  exposed: Exposed;
  /** When each one closed. */
  drawdownLocks: number[];
  scoreboard: Scoreboard;
}

/** A replay that has not started, so that its size and cost can be told first. */
export interface PreparedBacktest {
  /** Those at the windows. What the monitor adds is not known beforehand. */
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
  const lookout = new Lookout(replay, period);
  const watch = new Watch(replay, histories, period, lookout);
  const members = new Members(settings, period);

  let failures = 0;
  const hear = async (trigger: Trigger): Promise<void> => {
    const decision = await decide(replay, trigger);
    replayModels?.stopIfUnanswered();
    if (decision.status === 'decided') failures = 0;
    else if (decision.status === 'failed' && (!onModels || ++failures === MOST_FAILURES_IN_A_ROW)) {
      const what = onModels ? `${failures} decisions in a row failed, the last` : 'The decision failed';
      throw new TribunalError(`${what} at ${isoTime(decision.asOf)}: ${decision.error}`);
    }
    tally.add(decision);
    await lookout.note(decision);
    if (decision.usage.calls > 0) watch.modelCost = tally.costUsd.toNumber();
    onDecision?.(decision);
  };

  const unfinished = new Set<string>();
  for (let time = period.start, next = 0; time < period.end; ) {
    const sitting = period.sittings[next];
    time = await watch.advanceTo(Math.min(sitting?.time ?? period.end, members.nextChange));
    for (const symbol of members.moveTo(time)) {
      const id = await watch.sellOut(symbol);
      if (id !== undefined) unfinished.add(id);
    }
    // A price moved before the window that ends its candle, and a window's verdict makes a review needless.
    for (const trigger of lookout.takeMoves()) await hear(trigger);
    if (sitting?.time === time) {
      next++;
      const symbols = await lineUpWindow(replay, time, sitting.symbols);
      for (const symbol of symbols) await hear({ kind: 'schedule', symbol, execute: false });
    }
    for (const trigger of await lookout.takeReviews(time)) await hear(trigger);
  }
  if (tally.statuses.failed > 0 && tally.statuses.decided === 0) {
    throw new ModelError(`Every debate failed. The last: ${tally.lastError}`);
  }
  watch.finish(period.end);
  members.restore();
  for (const symbol of settings.symbols) await reflect(replay, symbol);

  const trades = (await store.list(TRADES)).map(({ value }) => value).sort((a, b) => a.exitTime - b.exitTime);
  const { curve, exposed, drawdownLocks } = watch;
  return {
    replay,
    period,
    curve,
    buyAndHold: buyAndHold(settings, histories, period),
    trades,
    unfinished,
    tally,
    exposed,
    drawdownLocks: [...drawdownLocks.values()],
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
