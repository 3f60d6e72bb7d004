import type { Command } from 'commander';

export function addDecideCommands(_program: Command): void {}
