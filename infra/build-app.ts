import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { App } from 'aws-cdk-lib';
import { stateStackName } from '../src/adapters/aws/names.js';
import type { Settings } from '../src/domain/settings/settings.js';
import { bundleJobs } from './bundle-jobs.js';
import { StateStack } from './stacks/state-stack.js';
import { TribunalStack } from './stacks/tribunal-stack.js';

/** The user's prompts and notes are in the bundles, and their local paths mean nothing there. */
function withoutLocalPaths(settings: Settings): Settings {
  const { llm, knowledge } = settings;
  return { ...settings, llm: { ...llm, promptsDir: undefined }, knowledge: { ...knowledge, folder: undefined } };
}

/** The stacks name no account, so synthesis needs no credentials and looks nothing up. */
export async function buildApp(
  local: Settings,
  outdir?: string,
  region = local.aws.region ?? process.env.CDK_DEFAULT_REGION,
): Promise<App> {
  const settings = withoutLocalPaths(local);
  const { name } = settings.aws;
  const bundles = mkdtempSync(join(tmpdir(), 'tribunal-bundles-'));
  try {
    await bundleJobs(local, settings, bundles);
    const app = new App({ outdir, analyticsReporting: false, context: { '@aws-cdk/aws-iam:minimizePolicies': true } });
    const props = { env: { region }, tags: { tribunal: name } };
    const state = new StateStack(app, stateStackName(name), { ...props, name });
    new TribunalStack(app, name, { ...props, settings, bundles }).addStackDependency(state);
    return app;
  } finally {
    rmSync(bundles, { recursive: true, force: true });
  }
}
