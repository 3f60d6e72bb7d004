import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Command } from 'commander';
import { writeBasket } from './generated-market.js';
import { CLI, measure, report, timeAndPeak } from './measure.js';

const { runs } = new Command('npm run bench:basket --')
  .option('--runs <count>', 'runs a median is taken over', Number, 3)
  .parse()
  .opts<{ runs: number }>();

/** Each basket has the same number of decisions, so that only the number of coins differs. */
const COIN_DAYS = 20_000;

const cwd = mkdtempSync(join(tmpdir(), 'tribunal-bench-'));
try {
  for (const coins of [2, 20, 100]) {
    const folder = writeBasket(join(cwd, `basket-${coins}`), coins, COIN_DAYS / coins);
    const sample = await measure([CLI, 'backtest', '--market', folder, '--json'], cwd, runs);
    const { total } = JSON.parse(sample.stdout).decisions;
    report(
      `backtest on ${coins} coins: ${total} decisions`,
      timeAndPeak(sample),
      `${Math.round((1000 * sample.ms) / total)} µs each`,
    );
  }
} finally {
  rmSync(cwd, { recursive: true, force: true });
}
