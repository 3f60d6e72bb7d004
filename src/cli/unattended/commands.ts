import type { Command } from 'commander';
import { addAccountCommand, addCommand } from '../options.js';

export function addUnattendedCommands(program: Command): void {
  addCommand(program, 'run', 'run unattended on this machine: the schedule and the monitor').action(async (options) =>
    (await import('./run.js')).run(options),
  );

  addAccountCommand(program, 'trigger [symbol]', 'start a run on the account now, and wait for its verdict')
    .option('--query <text>', 'a question for the committee')
    .option('--execute', 'with real money: trade, and not only advise')
    .action(async (symbol, options) =>
      options.aws
        ? (await import('./trigger-deployed.js')).triggerDeployed(symbol, options)
        : (await import('../decide/debate.js')).debate(symbol, options),
    );

  addAccountCommand(program, 'export', "write the account's predictions, trading costs, decisions and trades to files")
    .option('--out <dir>', 'where to write them (default: a folder for the account under <data-dir>/export)')
    .action(async (options) => (await import('./export.js')).exportAccount(options));
}
