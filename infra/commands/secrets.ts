import { explainFailure } from '../../src/adapters/aws/explain-failure.js';
import { loadConfig } from '../../src/config/load-config.js';
import { npmCommand, runCommand } from '../operations/run-command.js';
import { manageSecrets } from '../operations/secrets.js';

const program = npmCommand('secrets', 'copy the secrets that the settings use from the environment and .env to AWS')
  .argument('[names...]', 'ask for these instead, at a hidden prompt or on standard input')
  .option('--list', 'only show which are stored')
  .option('--remove <name>', 'delete one')
  .action(async (names, options) =>
    manageSecrets(await loadConfig(options), { ...options, names }).catch(explainFailure),
  );

await runCommand(() => program.parseAsync());
