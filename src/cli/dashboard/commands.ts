import type { Command } from 'commander';
import { addAccountCommand } from '../options.js';

export function addDashboardCommands(program: Command): void {
  addAccountCommand(program, 'dashboard', 'show charts, debates and scores in a browser')
    .option('--port <port>', 'port on 127.0.0.1, or 0 for any free one', '8420')
    .action(async (options) => (await import('./dashboard.js')).dashboard(options));
}
