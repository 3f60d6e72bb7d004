import { Command } from 'commander';
import { printProgress } from '../../src/cli/output.js';
import { messageOf } from '../../src/domain/errors.js';

export function npmCommand(script: string, description: string): Command {
  return new Command(`npm run ${script} --`)
    .description(description)
    .option('--config <file>', 'settings file (default: config.yaml, if there is one)');
}

/** One message and a non-zero exit for any failure, as the `tribunal` command gives. */
export async function runCommand(command: () => Promise<unknown>): Promise<void> {
  process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED = 'true';
  await command().catch((error: unknown) => {
    printProgress(`error: ${messageOf(error)}`);
    if (process.env.TRIBUNAL_DEBUG) console.error(error);
    process.exitCode = 1;
  });
}
