// `npm run deploy` without its refusal of loopback addresses, which is where the tests' exchange and model are.
import { rollOut } from '../../../infra/operations/deploy.js';
import { runCommand } from '../../../infra/operations/run-command.js';
import { loadConfig } from '../../../src/config/load-config.js';

await runCommand(async () => rollOut((await loadConfig({ config: process.argv[3] })).settings, process.env.AWS_REGION));
