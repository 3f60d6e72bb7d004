import type { Command } from 'commander';

export function addUnattendedCommands(_program: Command): void {}
