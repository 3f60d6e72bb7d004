import type { Command } from 'commander';

export interface CommonOptions {
  config?: string;
  dataDir: string;
  json?: boolean;
}

export interface AccountOptions extends CommonOptions {
  aws?: boolean;
}

/** Adds a command with the options that all of them take. Its action imports its code, so that `--help` stays quick. */
export function addCommand(program: Command, nameAndArguments: string, description: string): Command {
  return program
    .command(nameAndArguments)
    .description(description)
    .option('--config <file>', 'settings file (default: config.yaml, if there is one)')
    .option('--data-dir <dir>', 'where local records are kept', 'data')
    .option('--json', 'print one JSON document');
}

/** Adds a command that works on the local account or the deployed one. */
export function addAccountCommand(program: Command, nameAndArguments: string, description: string): Command {
  return addCommand(program, nameAndArguments, description).option('--aws', 'use the deployed account');
}
