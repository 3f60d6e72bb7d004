import { text } from 'node:stream/consumers';
import { isCancel, password } from '@clack/prompts';
import { SECRET_GROUPS, type SecretGroup, secretsPath } from '../../src/adapters/aws/names.js';
import { Parameters } from '../../src/adapters/aws/parameters.js';
import { resolveRegion } from '../../src/adapters/aws/stacks.js';
import type { Config } from '../../src/config/load-config.js';
import { InputError } from '../../src/domain/errors.js';
import type { Settings } from '../../src/domain/settings/settings.js';
import { refuseHarmfulChange } from '../../src/wiring/accounts.js';
import { findTable, type Target } from './guard-change.js';
import { storedSecrets, usableSecrets } from './secret-groups.js';

export interface SecretsRequest {
  /** Secrets to ask for. With none, and nothing to remove or list, they come from the environment and `.env`. */
  names: string[];
  remove?: string | undefined;
  list?: boolean | undefined;
}

interface Secret {
  group: SecretGroup;
  name: string;
}

async function ask(name: string): Promise<string> {
  const answer = process.stdin.isTTY ? await password({ message: name }) : await text(process.stdin);
  if (isCancel(answer) || !answer?.trim()) throw new InputError(`No value was given for ${name}. Nothing was stored.`);
  return answer.trim();
}

/** The keys that look after an open position must not be replaced by another account's, or removed. */
async function guardExchangeKeys(target: Target, next: Settings | null): Promise<void> {
  const table = await findTable(target);
  if (!table) return;
  const remedy = 'Its keys must stay until `tribunal close --aws` has closed it.';
  await refuseHarmfulChange(table, next, remedy).finally(() => table.close());
}

async function valuesFor({ settings, secrets }: Config, names: string[]): Promise<(Secret & { value: string })[]> {
  const groups = usableSecrets(settings);
  const usable = SECRET_GROUPS.flatMap((group) => groups[group].map((name) => ({ group, name })));
  if (names.length === 0) {
    return usable
      .map((secret) => ({ ...secret, value: secrets[secret.name]?.trim() ?? '' }))
      .filter(({ value }) => value);
  }
  const asked = usable.filter(({ name }) => names.includes(name));
  // The argument is not repeated, since it may be a secret that was typed there by mistake.
  if (asked.length < new Set(names).size) {
    throw new InputError(
      `Give names only, never values. These settings can use ${usable.map(({ name }) => name).join(', ')}.`,
    );
  }
  if (asked.length > 1 && !process.stdin.isTTY) throw new InputError('Standard input can carry one secret at a time.');
  const values = [];
  for (const secret of asked) values.push({ ...secret, value: await ask(secret.name) });
  return values;
}

export async function manageSecrets(config: Config, { names, remove, list }: SecretsRequest): Promise<void> {
  const { settings } = config;
  const target = { name: settings.aws.name, region: await resolveRegion(settings.aws.region) };
  const parameters = new Parameters(target);

  if (remove !== undefined) {
    const secret = (await storedSecrets(parameters)).find(({ name }) => name === remove);
    if (!secret) throw new InputError('No secret of that name is stored. `npm run secrets -- --list` shows them.');
    if (secret.group === 'exchange') await guardExchangeKeys(target, null);
    await parameters.remove(secret.group, secret.name);
    console.log(`Removed ${secret.name}.`);
  } else if (!list) {
    const values = await valuesFor(config, names);
    if (values.some(({ group }) => group === 'exchange')) await guardExchangeKeys(target, settings);
    for (const { group, name, value } of values) await parameters.write(group, name, value);
    console.log(
      values.length > 0
        ? `Stored ${values.map(({ name }) => name).join(', ')}. The functions use them within 5 minutes.`
        : 'Neither the environment nor .env holds a secret that these settings use.',
    );
  }

  const paths = (await storedSecrets(parameters)).map(
    ({ group, name }) => `\n  ${secretsPath(target.name, group)}/${name}`,
  );
  console.log(`In Parameter Store in ${target.region}:${paths.join('') || ' nothing.'}`);
}
