import { resolve } from 'node:path';
import { simulatedMarket } from '../../adapters/replay/simulated-market.js';
import { loadConfig } from '../../config/load-config.js';
import { parseSettings } from '../../config/parse-settings.js';
import { TribunalError } from '../../domain/errors.js';
import type { Decision } from '../../domain/records/decision.js';
import type { Action } from '../../domain/risk/action.js';
import { DAY_MS } from '../../domain/time.js';
import { windowsBetween } from '../../domain/triggers/schedule.js';
import { createEngine } from '../../local/engine.js';
import { TRADES } from '../../ports/collections.js';
import { parseTrigger } from '../../steps/cycle/admit.js';
import { runDirect } from '../../steps/cycle/direct-runner.js';
import { writeReport } from '../../web/report.js';
import { createReplay, type ReplayOptions } from '../../wiring/replay.js';
import type { CommonOptions } from '../options.js';
import { paint, printProgress, printResult } from '../output.js';
import { decisionJson } from './decision-json.js';
import { demoEnding, SIMULATED } from './demo-text.js';
import { withProgress } from './progress.js';
import { verdictText } from './verdict-text.js';

const SYMBOL = 'SIM/USDT';
const START = Date.UTC(2024, 0, 1);
const WARM_UP_DAYS = 60;
const MARKET = {
  seed: 27,
  start: START,
  volatilityPct: 1.6,
  feeds: true,
  phases: [
    { days: WARM_UP_DAYS + 4, driftPct: 0 },
    { days: 16, driftPct: 0.5 },
  ],
};
const SCENES: [Action['kind'], string][] = [
  ['hold', 'A hold'],
  ['enter', 'An entry'],
  ['exit', 'An exit'],
];
const TRIGGER = parseTrigger({ kind: 'schedule', symbol: SYMBOL });

/** A silent pass finds the windows worth showing: the first debated hold, then the next entry, then the next exit. */
async function findScenes(options: ReplayOptions, windows: readonly number[]): Promise<number[]> {
  const replay = createReplay(options);
  const times: number[] = [];
  for (const time of windows) {
    replay.clock.time = time;
    const { status, action, error } = await runDirect(replay, TRIGGER);
    if (error !== null) throw new TribunalError(error);
    if (status === 'decided' && action.kind === SCENES[times.length]?.[0]) times.push(time);
    if (times.length === SCENES.length) return times;
  }
  throw new Error('The simulated market no longer leads to a hold, an entry and an exit.');
}

/** It keeps its account in memory and takes only the language from the user's settings, so it can spend nothing. */
export async function demo(options: CommonOptions & { report: string }): Promise<void> {
  const { language } = (await loadConfig(options)).settings;
  const settings = parseSettings({ symbols: [SYMBOL], language });
  const history = simulatedMarket(MARKET);
  const start = START + WARM_UP_DAYS * DAY_MS;
  const replayOptions = { settings, histories: new Map([[SYMBOL, history]]), start };
  const windows = windowsBetween(settings.schedule, start, history.candles.at(-1)?.time ?? start);
  const scenes = await findScenes(replayOptions, windows);
  const say = options.json ? printProgress : console.log;
  say(`${paint('bold', 'Tribunal demo.')} ${SIMULATED}`);

  const replay = createReplay(replayOptions);
  const engine = createEngine(withProgress(replay));
  const shown: Decision[] = [];
  let passed = 0;
  for (const time of windows.filter((window) => window <= Math.max(...scenes))) {
    replay.clock.time = time;
    const scene = scenes.indexOf(time);
    if (scene < 0) {
      await runDirect(replay, TRIGGER);
      passed++;
      continue;
    }
    const since = passed > 0 ? `, ${passed} decisions later` : '';
    say(`\n${paint('inverse', ` ${scene + 1} of ${SCENES.length}: ${SCENES[scene]?.[1]}${since} `)}\n`);
    passed = 0;
    const decision = (await engine.run(TRIGGER)) as Decision;
    shown.push(decision);
    if (!options.json) say(verdictText(decision, replay));
  }

  const report = resolve(options.report);
  await writeReport(report, {
    title: 'Tribunal demo',
    core: replay,
    markets: replayOptions.histories,
    warnings: [SIMULATED],
  });
  const trade = (await replay.store.list(TRADES)).at(-1)?.value;
  const document = { simulated: true, decisions: shown.map((decision) => decisionJson(decision, replay)), report };
  printResult(options.json, document, () => demoEnding(trade, options.report));
}
