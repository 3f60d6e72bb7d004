import { SECRET_GROUPS, type SecretGroup } from '../../src/adapters/aws/names.js';
import type { Parameters } from '../../src/adapters/aws/parameters.js';
import { exchangeSecretNames } from '../../src/adapters/ccxt/source.js';
import { checkInbound, INBOUND_SECRETS, OUTBOUND_SECRETS } from '../../src/domain/chat/channels.js';
import { InputError, messageOf } from '../../src/domain/errors.js';
import { checkModels, modelSecretNames } from '../../src/domain/models/check-models.js';
import type { Settings } from '../../src/domain/settings/settings.js';

/** The secrets that these settings can use. No other variable of the environment is ever uploaded. */
export function usableSecrets(settings: Settings): Record<SecretGroup, string[]> {
  return {
    exchange: exchangeSecretNames(settings.exchange),
    models: modelSecretNames(settings),
    feeds: ['NEWSAPI_API_KEY'],
    chat: OUTBOUND_SECRETS,
    inbound: settings.chat.feishu ? INBOUND_SECRETS : [],
  };
}

export async function storedSecrets(parameters: Parameters): Promise<{ group: SecretGroup; name: string }[]> {
  const groups = SECRET_GROUPS.map(async (group) => (await parameters.names(group)).map((name) => ({ group, name })));
  return (await Promise.all(groups)).flat();
}

/** Refuses a deploy whose functions would lack a secret. Only names are read. */
export async function checkStoredSecrets(settings: Settings, parameters: Parameters): Promise<void> {
  const stored = Object.fromEntries((await storedSecrets(parameters)).map(({ name }) => [name, 'stored']));
  try {
    const missing = exchangeSecretNames(settings.exchange).filter((name) => !stored[name]);
    if (missing.length > 0) throw new InputError(`${settings.exchange.mode} mode needs ${missing.join(' and ')}.`);
    checkModels(settings, stored);
    checkInbound(settings, stored);
  } catch (error) {
    throw new InputError(`A secret is missing on AWS. ${messageOf(error)} Store it with \`npm run secrets\`.`);
  }
}
