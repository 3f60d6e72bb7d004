import type { Command } from 'commander';
import { addAccountCommand } from '../options.js';

export function addOperateCommands(program: Command): void {
  addAccountCommand(program, 'status', 'show equity, positions, locks and the scoreboard').action(async (options) =>
    (await import('./status.js')).status(options),
  );
  addAccountCommand(program, 'pause', 'make no new entries; stops and exits go on').action(async (options) =>
    (await import('./pause.js')).setPaused(true, options),
  );
  addAccountCommand(program, 'resume', 'allow entries again, after a pause or a live drawdown lock').action(
    async (options) => (await import('./pause.js')).setPaused(false, options),
  );
  addAccountCommand(program, 'close [symbol]', 'close a position at the market, without any model')
    .option('--all', 'pause, then close every position')
    .action(async (symbol, options) => (await import('./close.js')).close(symbol, options));
  addAccountCommand(program, 'forget <symbol>', 'write off a position that the exchange can no longer report')
    .option('--yes', 'do not ask first')
    .action(async (symbol, options) => (await import('./forget.js')).forget(symbol, options));
}
