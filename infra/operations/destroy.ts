import { stateStackName } from '../../src/adapters/aws/names.js';
import { Parameters } from '../../src/adapters/aws/parameters.js';
import { resolveRegion, Stacks } from '../../src/adapters/aws/stacks.js';
import { printProgress } from '../../src/cli/output.js';
import { exportedText, exportFolder, exportRecords } from '../../src/cli/unattended/export-records.js';
import type { Settings } from '../../src/domain/settings/settings.js';
import { DECISIONS } from '../../src/ports/collections.js';
import { possibleAccounts } from '../../src/wiring/accounts.js';
import { type Deployed, openDeployed } from '../../src/wiring/deployed.js';
import { guardChange, type Target } from './guard-change.js';
import { storedSecrets } from './secret-groups.js';

/** The deployed account, and every other that the table has decisions of. */
async function exportAll(deployed: Deployed, dataDir: string): Promise<void> {
  const others = (await possibleAccounts(deployed.table)).filter(
    ({ accountKey }) => accountKey !== deployed.accountKey,
  );
  for (const account of [deployed, ...others]) {
    if (account !== deployed && (await account.store.list(DECISIONS, { limit: 1 })).length === 0) continue;
    console.log(exportedText(await exportRecords(account, exportFolder(dataDir, account))));
  }
}

async function leftOver(target: Target): Promise<string> {
  const secrets = await storedSecrets(new Parameters(target));
  return [
    `\nDestroyed ${target.name} in ${target.region}. What is left, and what it costs:`,
    `  The table ${target.name} (stack ${stateStackName(target.name)}): about $0.45 a GB a month with its backups. The next deploy takes it up again.`,
    "  The CDK's asset bucket (stack CDKToolkit): about $0.025 a GB a month, for every bundle ever deployed.",
    ...(secrets.length > 0
      ? [
          `  ${secrets.map(({ name }) => name).join(', ')} in Parameter Store: free. \`npm run secrets -- --remove NAME\` deletes one.`,
        ]
      : []),
  ].join('\n');
}

export async function destroy(settings: Settings, dataDir: string): Promise<void> {
  const target = { name: settings.aws.name, region: await resolveRegion(settings.aws.region) };
  const deployed = await openDeployed({ settings });
  try {
    await guardChange(target, null, async () => {
      await exportAll(deployed, dataDir);
      printProgress(`Deleting the stack ${target.name}. With a fixed IP this can take half an hour.`);
      await new Stacks(target.region).remove(target.name);
    });
  } finally {
    await deployed.close();
  }
  console.log(await leftOver(target));
}
