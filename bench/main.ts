import { mkdtempSync, rmSync, statSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { Command } from 'commander';
import { benchDecision } from './decision.js';
import { benchStore } from './full-store.js';
import { writeMarket } from './generated-market.js';
import { benchLambdaLoad } from './lambda-load.js';
import { CLI, measure, report, timeAndPeak } from './measure.js';

const program = new Command('npm run bench --')
  .argument('[folder]', 'a market folder (default: a generated one of 57,600 hourly candles)')
  .option('--market <folder>', 'the same')
  .option('--at <time>', "the decision's time (default: the last close)")
  .option('--runs <count>', 'runs a median is taken over', Number, 5)
  .option('--stored <count>', 'decisions in the full store', Number, 100_000)
  .parse();
const {
  market = program.args[0],
  at,
  runs,
  stored,
} = program.opts<{ market?: string; at?: string; runs: number; stored: number }>();

process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED = 'true';
const cwd = mkdtempSync(join(tmpdir(), 'tribunal-bench-'));
try {
  const folder = market ? resolve(process.env.INIT_CWD ?? '.', market) : writeMarket(join(cwd, 'market'), 2400, true);
  const candles = statSync(folder).isDirectory() ? join(folder, 'candles.csv') : folder;
  const command = async (work: string, args: string[], target = '', count = runs): Promise<void> =>
    report(work, timeAndPeak(await measure([CLI, ...args], cwd, count)), target);
  console.log(
    `Node ${process.version}, ${cpus().length} cores, ${cpus()[0]?.model}. Whole processes, medians of ${runs}.\n`,
  );

  await benchDecision(cwd, ['--market', folder, ...(at ? ['--at', at] : [])], runs);
  await command(
    'backtest on the candles',
    ['backtest', '--market', candles],
    'must 880 ms, 200 MiB; goal 440 ms, 117 MiB',
  );
  await command('backtest on the whole folder', ['backtest', '--market', folder]);
  await command(
    'backtest on the candles, with its report',
    ['backtest', '--market', candles, '--report', 'report.html'],
    '',
    1,
  );
  await command('backtest on 2,400 candles', ['backtest', '--market', writeMarket(join(cwd, 'small'), 100, false)]);
  await command(
    'backtest on 1,000,800 candles',
    ['backtest', '--market', writeMarket(join(cwd, 'large'), 41_700, false)],
    'must 1024 MiB',
    1,
  );
  await command('compare on the candles', ['compare', '--market', candles], '', 1);
  await command('inspect the candles', ['inspect', candles]);
  await command('demo', ['demo']);
  await command('--help', ['--help'], 'must 100 ms');
  await benchLambdaLoad(cwd, runs);
  await benchStore(cwd, stored, runs);
} finally {
  rmSync(cwd, { recursive: true, force: true });
}
