import { explainFailure } from '../../src/adapters/aws/explain-failure.js';
import { loadConfig } from '../../src/config/load-config.js';
import { deploy } from '../operations/deploy.js';
import { npmCommand, runCommand } from '../operations/run-command.js';

const program = npmCommand('deploy', 'deploy the settings to AWS, or bring the deployment up to date').action(
  async (options) => deploy((await loadConfig(options)).settings).catch(explainFailure),
);

await runCommand(() => program.parseAsync());
