import { exchangeSecretNames } from '../../adapters/ccxt/source.js';
import { BACKEND_TRAITS, isLoopback } from '../../domain/models/backends.js';
import { modelChoices } from '../../domain/models/choice.js';
import type { Settings } from '../../domain/settings/settings.js';

export interface NeededSecret {
  name: string;
  required: boolean;
}

/** The keys of the chosen exchange and models. */
export function neededSecrets(settings: Settings): NeededSecret[] {
  const needed = new Map(exchangeSecretNames(settings.exchange).map((name) => [name, true]));
  for (const { backend, baseUrl, keyName } of Object.values(modelChoices(settings))) {
    if (!isLoopback(baseUrl)) needed.set(keyName, BACKEND_TRAITS[backend].needsKey);
  }
  return [...needed].map(([name, required]) => ({ name, required }));
}
