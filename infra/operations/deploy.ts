import { stateStackName } from '../../src/adapters/aws/names.js';
import { Parameters } from '../../src/adapters/aws/parameters.js';
import { resolveRegion, Stacks } from '../../src/adapters/aws/stacks.js';
import { plain } from '../../src/cli/output.js';
import type { Account } from '../../src/domain/account/account.js';
import { TribunalError } from '../../src/domain/errors.js';
import type { Settings } from '../../src/domain/settings/settings.js';
import { isoTime } from '../../src/domain/time.js';
import { venueName } from '../../src/domain/triggers/harmful-change.js';
import { nextWindow } from '../../src/domain/triggers/schedule.js';
import { readAccount } from '../../src/steps/trading/account-item.js';
import { openDeployed } from '../../src/wiring/deployed.js';
import { withCdk } from './cdk.js';
import { checkDeployable } from './check-deployable.js';
import { guardChange } from './guard-change.js';
import { checkStoredSecrets } from './secret-groups.js';

function advice({ aws, exchange, schedule }: Settings, { paused }: Account): string[] {
  const next = nextWindow(schedule, Date.now());
  return [
    next && `The next window is at ${isoTime(next)}. \`tribunal trigger --aws\` starts a run now.`,
    paused && 'Entries are paused. `tribunal resume --aws` allows them again.',
    aws.alarmEmail
      ? `Alarms reach ${aws.alarmEmail} once the link in AWS's confirmation email has been opened.`
      : 'Alarms reach nobody until aws.alarmEmail is set.',
    exchange.mode === 'live' &&
      !aws.fixedIp &&
      'Orders leave from changing addresses, and exchanges expire or delete keys that are bound to none. See aws.fixedIp.',
  ].filter((line) => typeof line === 'string');
}

/** Shows what the exchange says to the deployed functions, since only they can ask from the right address. */
async function report(settings: Settings): Promise<void> {
  const deployed = await openDeployed({ settings });
  try {
    const { name, region } = deployed.site;
    console.log(`\nDeployed ${name} in ${region}: ${settings.symbols.join(', ')} on ${venueName(settings.exchange)}.`);
    for (const [key, value] of Object.entries(deployed.outputs)) console.log(`  ${key}: ${value}`);
    const checks = await deployed.checkExchange();
    for (const { name, status, detail } of checks) console.log(`  ${status.padEnd(4)} ${name}: ${plain(detail)}`);
    console.log(advice(settings, await readAccount(deployed.store)).join('\n'));
    if (checks.some(({ status }) => status === 'fail')) {
      throw new TribunalError('The stack is deployed, but it cannot trade until the failed check above passes.');
    }
  } finally {
    await deployed.close();
  }
}

/** Everything that involves AWS: the checks of secrets and positions, the stacks, and the exchange's answer. */
export async function rollOut(settings: Settings, region: string): Promise<void> {
  const target = { name: settings.aws.name, region };
  await checkStoredSecrets(settings, new Parameters(target));
  await guardChange(target, settings, () =>
    withCdk(settings, region, async (cdk) => {
      const stacks = new Stacks(region);
      if (!(await stacks.findDeployed('CDKToolkit'))) await cdk('bootstrap');
      // Only a change set can take up a retained table whose stack was deleted. Otherwise it would just cost time.
      const state = await stacks.findDeployed(stateStackName(target.name));
      const method = state ? '--method=direct' : '--import-existing-resources';
      await cdk('deploy', '--all', '--require-approval', 'never', '--no-previous-parameters', method);
    }),
  );
  await report(settings);
}

export async function deploy(settings: Settings): Promise<void> {
  const region = await resolveRegion(settings.aws.region);
  checkDeployable(settings, region);
  await rollOut(settings, region);
}
