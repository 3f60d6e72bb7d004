import { type Command, InvalidArgumentError, Option } from 'commander';
import { addFileOptions } from '../files/market-options.js';
import { addCommand } from '../options.js';

function repeated(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

function listed(value: string, earlier: string[] = []): string[] {
  return [...earlier, ...value.split(',').map((item) => item.trim())];
}

function dollars(value: string): number {
  if (!/^\$?\d+(\.\d+)?$/.test(value)) throw new InvalidArgumentError('Give US dollars, such as 5 or 0.50.');
  return Number(value.replace('$', ''));
}

function addReplayCommand(program: Command, name: string, description: string): Command {
  const market = new Option(
    '--market <path>',
    'a candle file, a market folder, or a folder with one of either a symbol; may be repeated',
  );
  const command = addCommand(program, name, description)
    .argument('[symbols...]', 'one for each --market, or those to take from a basket (default: from the names)')
    .addOption(market.argParser(repeated).makeOptionMandatory())
    .option('--from <time>', 'the earliest decision, UTC unless it has a zone')
    .option('--to <time>', 'the last close')
    .option('--report <file>', 'also write an HTML report')
    .option('--budget <usd>', 'with a model: the most to pay for new replies (default: llm.budget.dayUsd)', dollars)
    .option('--mask', 'with a model: hide the symbol and dates from it')
    .option('--yes', 'with a model: do not ask after the cost estimate');
  return addFileOptions(command);
}

export function addReplayCommands(program: Command): void {
  addReplayCommand(program, 'backtest', 'replay the committee on recorded candles, beside buy and hold').action(
    async (symbols, options) => (await import('./backtest.js')).backtest(symbols, options),
  );

  addReplayCommand(program, 'compare', 'test whether the debate beats cheaper ways to decide')
    .option('--models <list>', 'also run these models, such as ollama/deepseek-r1,ollama/qwen3', listed)
    .option('--profiles', 'also run the other risk profile (always, when no model is used)')
    .option('--against <file>', "also run this settings file's committee and risk rules; may be repeated", repeated)
    .action(async (symbols, options) => (await import('./compare.js')).compare(symbols, options));
}
