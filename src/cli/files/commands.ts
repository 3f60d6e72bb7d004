import type { Command } from 'commander';
import { addCommand } from '../options.js';
import { addFileOptions } from './market-options.js';

export function addFileCommands(program: Command): void {
  addFileOptions(
    addCommand(program, 'inspect <file>', 'show what a candle file, a market folder or a basket holds'),
  ).action(async (path, options) => (await import('./inspect.js')).inspect(path, options));
}
