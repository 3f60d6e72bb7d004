import { type Command, InvalidArgumentError, Option } from 'commander';
import { addCommand } from '../options.js';

function symbolCount(value: string): number {
  if (!/^[1-9]\d*$/.test(value)) throw new InvalidArgumentError('Give a whole number, such as 10.');
  return Number(value);
}

export function addHistoryCommands(program: Command): void {
  addCommand(
    program,
    'download [symbols...]',
    'fetch candles and funding for a symbol or a basket, or bring them up to date',
  )
    .option('--top <count>', 'the most traded symbols of the last 24 hours, in place of named ones', symbolCount)
    .option('--out <folder>', 'the market folder or basket (default: one under markets/ in the data folder)')
    .option('--from <time>', 'the first candle (default: two years ago, or where the folder starts)')
    .option('--to <time>', 'when the last candle closes (default: now)')
    .option('--timeframe <timeframe>', 'the length of a candle (default: 1h)')
    .option('--exchange <id>', 'any exchange that ccxt knows (default: exchange.id)')
    .addOption(new Option('--type <type>', 'which market (default: exchange.market)').choices(['spot', 'perpetual']))
    .action(async (symbols, options) => (await import('./download.js')).download(symbols, options));
}
