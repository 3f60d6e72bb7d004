import { loadConfig } from '../src/config/load-config.js';
import { buildApp } from './build-app.js';
import { runCommand } from './operations/run-command.js';

await runCommand(async () => {
  const { settings } = await loadConfig({ config: process.env.TRIBUNAL_CONFIG });
  (await buildApp(settings)).synth();
});
