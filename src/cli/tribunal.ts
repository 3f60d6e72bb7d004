#!/usr/bin/env node
import { Command } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { messageOf } from '../domain/errors.js';
import { outliveOutput } from './catch-stop.js';
import { addDashboardCommands } from './dashboard/commands.js';
import { addDecideCommands } from './decide/commands.js';
import { addFileCommands } from './files/commands.js';
import { addHistoryCommands } from './history/commands.js';
import { addOperateCommands } from './operate/commands.js';
import { printError } from './output.js';
import { addReplayCommands } from './replay/commands.js';
import { addSetupCommands } from './setup/commands.js';
import { suspendSafely } from './suspend.js';
import { addUnattendedCommands } from './unattended/commands.js';

// The AWS SDK's notice about future Node versions is about releases that this package does not use.
process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED = 'true';

outliveOutput();

const program = new Command('tribunal').description(manifest.description).version(manifest.version);
for (const add of [
  addDecideCommands,
  addUnattendedCommands,
  addReplayCommands,
  addFileCommands,
  addHistoryCommands,
  addOperateCommands,
  addDashboardCommands,
  addSetupCommands,
]) {
  add(program);
}

// Not for all: a replay computes for long stretches, in which no listener is called.
const TRADING_COMMANDS = ['run', 'debate', 'trigger', 'close', 'forget', 'pause', 'resume'];
program.hook('preAction', (_program, command) => {
  if (TRADING_COMMANDS.includes(command.name())) suspendSafely();
});

try {
  await program.parseAsync();
} catch (error) {
  printError(messageOf(error));
  if (process.env.TRIBUNAL_DEBUG) console.error(error);
  process.exitCode = 1;
}
// Nothing is left to run by then, and taking the heap apart would only cost 20 ms.
process.once('beforeExit', () => process.exit());
