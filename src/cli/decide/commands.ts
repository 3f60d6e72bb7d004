import type { Command } from 'commander';
import { addMarketOptions } from '../files/market-options.js';
import { addCommand } from '../options.js';

export function addDecideCommands(program: Command): void {
  addCommand(program, 'demo', 'watch a hold, an entry and an exit on a simulated market')
    .option('--report <file>', 'where to leave the HTML report', 'demo-report.html')
    .action(async (options) => (await import('./demo.js')).demo(options));

  addMarketOptions(addCommand(program, 'debate [symbol]', 'run one decision, on live public data or on files'))
    .option(
      '--at <time>',
      "with --market: the decision time, UTC unless it has a zone (default: the last candle's close)",
    )
    .option('--query <text>', 'a question for the committee')
    .option('--execute', 'with real money: trade, and not only advise')
    .action(async (symbol, options) => (await import('./debate.js')).debate(symbol, options));
}
