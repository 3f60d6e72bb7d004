import { resultOf } from '../../backtest/result.js';
import { backtestTables } from './backtest-tables.js';
import { notReplayedText, present, symbolsTitle } from './present.js';
import { type ReplayOptions, readMarkets } from './read-markets.js';
import { runContenders } from './run-contenders.js';

export async function backtest(symbols: string[], options: ReplayOptions): Promise<void> {
  const markets = await readMarkets(symbols, options);
  const [{ backtest: run }] = await runContenders([{ name: 'backtest', settings: markets.settings }], markets, options);
  const result = resultOf(run, markets.histories);
  result.warnings.unshift(...markets.warnings);
  const title = `Backtest of ${symbolsTitle(result.symbols)}`;
  const subtitle = `${result.from.slice(0, 10)} to ${result.to.slice(0, 10)}, ${result.timeframe} candles, ${result.market}, ${result.profile} risk profile, decided by ${result.speakers.join(', ')}`;
  await present(options, result, run, markets, {
    title,
    subtitle,
    warnings: [...result.warnings, notReplayedText(result.notReplayed)],
    tables: backtestTables(result),
    findings: result.findings,
    scoreboard: result.scoreboard,
  });
}
