import { loadConfig } from '../../src/config/load-config.js';
import { buildApp } from '../build-app.js';
import { npmCommand, runCommand } from '../operations/run-command.js';

const program = npmCommand('synth', 'write the CloudFormation templates and the bundles, without contacting AWS')
  .option('-o, --output <dir>', 'where to write them', process.env.CDK_OUTDIR ?? 'cdk.out')
  .action(async (options) => {
    const { settings } = await loadConfig(options);
    const { stacks } = (await buildApp(settings, options.output)).synth();
    for (const { templateFullPath } of stacks) console.log(templateFullPath);
  });

await runCommand(() => program.parseAsync());
