import { createHash } from 'node:crypto';
import { parseSettings } from '../../src/config/parse-settings.js';
import { activeSymbols, healthOf } from '../../src/domain/account/health.js';
import { JUDGE_STEPS } from '../../src/domain/debate/replies.js';
import { TribunalError } from '../../src/domain/errors.js';
import { DAY_MS, HOUR_MS, MINUTE_MS } from '../../src/domain/time.js';
import { runDirect } from '../../src/steps/cycle/direct-runner.js';
import { readAccount } from '../../src/steps/trading/account-item.js';
import { closePositions } from '../../src/steps/trading/close-positions.js';
import { resume } from '../../src/steps/trading/pause.js';
import { reconcile, reconcileAll } from '../../src/steps/trading/reconcile.js';
import { Chaos } from './chaos.js';
import { faultyExchange, scriptedMarket } from './faulty-ports.js';
import { faultyStore, StoreFault } from './faulty-store.js';
import { Referee } from './invariants.js';
import { Crash, Scheduler } from './scheduler.js';
import { meddle } from './user.js';
import { Venue } from './venue.js';

const START = Date.UTC(2025, 0, 6, 14);
const ROUNDS = 3;
const STEP_TRIES = 3;
const RECOVERY_MINUTES = 20;
const STEPS = Object.fromEntries(JUDGE_STEPS.map((step) => [step, 'scripted']));
const SEPARATE_WORKERS = new Set(['opening', 'open', 'survey', 'plan', 'action', 'record']);

/** The limits are tight, so that they bind in a few hours. */
function settingsFor(counts) {
  return ['spot', 'perpetual'].flatMap((market) =>
    counts.map((count, index) =>
      parseSettings({
        symbols: Array.from({ length: count }, (_, coin) => `C${coin}/USDT`),
        capital: 10_000,
        timeframe: '1h',
        exchange: { mode: 'live', market },
        debate: { enabled: false },
        risk: {
          stopAtr: 2,
          trailAtr: 6,
          maxExposurePct: index > 1 ? 40 : 100,
          maxOpenRiskPct: index === 1 ? 1.5 : 4,
          ...(count > 2 && { maxPositions: Math.ceil(0.6 * count) }),
        },
        protections: { cooldownCandles: index % 2, dailyLossPct: 2.5, stopStreak: 3, drawdownPct: 4 },
      }),
    ),
  );
}
const FEW_SYMBOLS = settingsFor([1, 2, 2, 3]);
const MANY_SYMBOLS = settingsFor([8, 20, 12]);
const SHARE_WITH_MANY = 0.04;

function scriptedCommittee({ scheduler, chaos, settings }) {
  return {
    analyse: async () => ({
      recommendation: 'HOLD',
      confidence: 50,
      reasoning: '',
      metadata: {},
      passages: [],
      speaker: 'script',
    }),
    async judge({ price, position }) {
      await scheduler.sleep(chaos.pick([5000, 5000, chaos.integer(1000, 90_000)]));
      const either = settings.exchange.market === 'spot' || !chaos.active ? 'BUY' : chaos.pick(['BUY', 'SELL']);
      const signal = position ? chaos.pick(['HOLD', position.side === 'long' ? 'SELL' : 'BUY']) : either;
      const confidence = chaos.pick([72, 85]);
      const target = price * (1 + (signal === 'BUY' ? 1 : -1) * (confidence > 80 ? 0.04 : 0.08));
      return {
        steps: STEPS,
        signal,
        confidence,
        target,
        reason: 'scripted',
        risk_level: 'LOW',
        next_review_hours: 4,
        speaker: 'script',
      };
    },
  };
}

function createWorld(seed) {
  const chaos = new Chaos(seed);
  const scheduler = new Scheduler(START);
  const settings = chaos.pick(chaos.chance(SHARE_WITH_MANY) ? MANY_SYMBOLS : FEW_SYMBOLS);
  const { symbols, capital, exchange } = settings;
  const spot = exchange.market === 'spot';
  const world = { chaos, scheduler, settings, trending: new Set(symbols.filter(() => chaos.chance(0.5))), runs: [] };
  world.listedAlone = chaos.chance(0.3);
  const referee = new Referee(world);
  world.referee = referee;
  const stopMove = chaos.pick(['amend', spot ? 'replace' : 'overlap']);
  const terms = { symbols, spot, stopMove, leverage: exchange.leverage };
  world.venue = new Venue(
    { ...terms, accountId: 'own', capital, usersCoins: spot && chaos.chance(0.5) ? 500 : 0 },
    world,
  );
  // With coins and no money, so that a wrong key can sell but not enter.
  world.otherVenue = new Venue({ ...terms, accountId: 'other', capital: 0, usersCoins: spot ? 500 : 0 }, world);
  const { store, items } = faultyStore(world, (name, value) => name === 'account' && referee.watch(value));
  world.cutPower = () => {
    items.cutPower();
    return scheduler.crashAll();
  };
  let ids = 0;
  const context = {
    settings,
    installation: 'simulate',
    accountKey: 'simulation',
    versions: { config: '', prompts: '' },
    store,
    clock: scheduler,
    notifier: { notify() {}, async flush() {} },
    uniqueId: () => `w${++ids}`,
    market: scriptedMarket(world),
    feeds: { read: async () => ({ facts: {}, knownAt: {}, headlines: [], missing: {} }) },
    exchange: faultyExchange(world),
    committee: scriptedCommittee(world),
  };
  return Object.assign(world, { items, context });
}

/** Starts a worker. Faults may end it, but any other error is a bug. */
function spawn({ scheduler, chaos, referee }, work, delayMs, traits) {
  const done = scheduler.spawn(work, delayMs, { wrongKey: chaos.fault('wrong_key'), ...traits });
  done.catch((error) => {
    const expected = error instanceof Crash || error instanceof StoreFault || error instanceof TribunalError;
    referee.check(expected, 'no unexpected error', error.stack);
  });
  return done;
}

/** One production cycle, with each step retried, doubled and redriven as Step Functions might. */
function decide(world, symbol, delayMs) {
  const { chaos, scheduler, settings } = world;
  // Shares add up to the budget. A run from a config that lists its symbol alone asks for more, so claims must compete.
  const context = world.listedAlone
    ? { ...world.context, settings: { ...settings, symbols: [symbol] } }
    : world.context;
  const run = {};
  const attempt = async (step, work) => {
    if (!SEPARATE_WORKERS.has(step)) return work();
    if (step === 'open') run.openedAt = scheduler.time;
    if (step === 'action' && chaos.fault('redrive')) {
      spawn(world, work, chaos.pick([30_000, 3 * MINUTE_MS, 10 * MINUTE_MS, 70 * MINUTE_MS]), { tag: run });
    }
    for (let tries = 1; ; tries++) {
      const deliveries = [spawn(world, work, tries > 1 ? chaos.integer(1000, 30_000) : 0, { tag: run })];
      if ((step === 'action' || step === 'open') && chaos.fault('concurrent_delivery')) {
        deliveries.push(spawn(world, work, chaos.pick([0, 100, 600, 5000]), { tag: run }));
      }
      try {
        return await Promise.any(deliveries);
      } catch (error) {
        if (tries === STEP_TRIES) throw error.errors[0];
      }
    }
  };
  world.runs.push(run);
  const cycle = async () => {
    run.decision = await runDirect(context, { kind: 'schedule', symbol, execute: false }, attempt);
  };
  spawn(world, cycle, delayMs, { resumes: true });
  return run;
}

/** One process for all symbols. It reports their failures as text, so those of a bug are told by their words. */
async function monitor({ context, referee, settings }) {
  for (const [, problem] of await reconcileAll(context, settings.symbols)) {
    referee.check(!/undefined|null|is not|Invalid|is no entry/.test(problem), 'no unexpected error', problem);
  }
}

/** A few busy minutes around a candle's close. */
function scheduleRound(world, startMs) {
  const { scheduler, chaos, venue, context, settings } = world;
  const sometime = () => startMs + chaos.pick([chaos.integer(5000, 9000), chaos.integer(0, 150_000)]);
  scheduler.after(startMs + chaos.pick([0, 7000]), () => venue.payFunding());
  for (const symbol of settings.symbols) {
    decide(world, symbol, startMs + chaos.integer(0, 300));
    if (chaos.chance(0.15)) decide(world, symbol, sometime());
    spawn(world, () => reconcile(context, symbol), startMs + chaos.integer(0, 180_000));
    scheduler.after(sometime(), () => chaos.fault('rules_changed') && venue.changeRules(symbol));
    scheduler.after(sometime(), () => venue.movePrice(symbol, chaos.between(0.997, 1.003)));
    scheduler.after(
      sometime(),
      () => chaos.fault('price_gap') && venue.movePrice(symbol, chaos.pick([0.9, 0.96, 1.04, 1.1])),
    );
    scheduler.after(startMs + chaos.integer(20_000, 400_000), () => venue.movePrice(symbol, chaos.between(0.95, 1.05)));
    scheduler.after(sometime(), () => meddle(world, symbol));
  }
  spawn(world, () => monitor(world), startMs + chaos.integer(0, 180_000));
  if (chaos.chance(0.2)) {
    const request = chaos.chance(0.5) ? { all: true } : { symbol: chaos.pick(settings.symbols) };
    const at = sometime();
    spawn(world, () => closePositions(context, request), at);
    spawn(world, () => resume(context), at + chaos.integer(10_000, 600_000));
  }
}

/** The monitor alone, a minute apart, until the account says that it has nothing left to do. */
async function recover(world) {
  const { scheduler, items } = world;
  for (let minute = 0, calm = 0; minute < RECOVERY_MINUTES && calm < 2; minute++) {
    spawn(world, () => monitor(world), MINUTE_MS);
    await scheduler.drain();
    const account = await readAccount(items);
    const { unresolved, unprotected } = healthOf(account, scheduler.time);
    calm = unresolved.length + unprotected.length === 0 ? calm + 1 : 0;
  }
  return readAccount(items);
}

/** One seeded run: hours of trading under faults, then recovery, then every check. */
export async function simulate(seed, onWorld) {
  const world = createWorld(seed);
  onWorld?.(world);
  const { scheduler, chaos, venue, referee, context, items, settings } = world;
  let trades = [];
  try {
    for (let round = 0; round < ROUNDS; round++) scheduleRound(world, round * HOUR_MS);
    await scheduler.drain();
    chaos.active = false;
    referee.checkPositions(await recover(world));

    spawn(world, () => closePositions(context, { all: true }).then(() => resume(context)));
    await scheduler.drain();
    const flat = await readAccount(items);
    referee.check(activeSymbols(flat).length === 0, 'close --all flattens', activeSymbols(flat).join());
    referee.checkPositions(flat);
    trades = await referee.checkRecords(flat, items);

    const symbol = chaos.pick(settings.symbols);
    const last = decide(world, symbol, 2 * DAY_MS);
    await scheduler.drain();
    const { kind, code } = last.decision?.action ?? {};
    // What a larger step left of a perpetual position is for the user to close.
    const leftOver = code === 'foreign_position' && !venue.holdings[symbol].eq(0);
    referee.check(
      kind === 'enter' || code === 'no_edge' || leftOver,
      'nothing stays blocked',
      `a later verdict ended in ${code}`,
    );
    referee.checkVerdicts(world.runs);
  } catch (error) {
    referee.check(false, 'no unexpected error', error.stack);
  }
  const story = JSON.stringify([venue.fills, venue.orders.map(({ clientId }) => clientId), scheduler.time]);
  return {
    seed,
    faults: chaos.counts,
    violations: referee.violations,
    symbols: settings.symbols.length,
    orders: venue.orders.length,
    exits: trades.map(({ exitReason }) => exitReason),
    digest: createHash('sha256').update(story).digest('hex'),
  };
}
