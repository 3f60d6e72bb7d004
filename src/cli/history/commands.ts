import { type Command, Option } from 'commander';
import { addCommand } from '../options.js';

export function addHistoryCommands(program: Command): void {
  addCommand(program, 'download [symbol]', 'fetch candles and funding into a market folder, or bring one up to date')
    .option('--out <folder>', 'the market folder (default: one under markets/ in the data folder)')
    .option('--from <time>', 'the first candle (default: two years ago, or where the folder starts)')
    .option('--to <time>', 'when the last candle closes (default: now)')
    .option('--timeframe <timeframe>', 'the length of a candle (default: 1h)')
    .option('--exchange <id>', 'any exchange that ccxt knows (default: exchange.id)')
    .addOption(new Option('--type <type>', 'which market (default: exchange.market)').choices(['spot', 'perpetual']))
    .action(async (symbol, options) => (await import('./download.js')).download(symbol, options));
}
