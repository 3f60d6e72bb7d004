import { explainFailure } from '../../src/adapters/aws/explain-failure.js';
import { loadConfig } from '../../src/config/load-config.js';
import { destroy } from '../operations/destroy.js';
import { npmCommand, runCommand } from '../operations/run-command.js';

const program = npmCommand('destroy', 'export the records and remove everything but the table and the secrets')
  .option('--data-dir <dir>', 'the records go to its export folder', 'data')
  .action(async (options) => destroy((await loadConfig(options)).settings, options.dataDir).catch(explainFailure));

await runCommand(() => program.parseAsync());
