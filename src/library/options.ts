import { parseSettings } from '../config/parse-settings.js';
import { InputError } from '../domain/errors.js';
import { BACKEND_TRAITS } from '../domain/models/backends.js';
import { checkModels } from '../domain/models/check-models.js';
import type { Settings, SettingsInput } from '../domain/settings/settings.js';
import type { Secrets } from '../ports/secrets.js';

/** The keys of `llm` in config.yaml, with `language` and `knowledge`. */
export type OrchestratorOptions = NonNullable<SettingsInput['llm']> &
  Pick<SettingsInput, 'language' | 'knowledge'> & {
    /** The key of `backend` alone. Without it, and for other backends, keys come from the environment. */
    apiKey?: string;
  };

export function readOptions({ apiKey, language, knowledge, ...llm }: OrchestratorOptions): {
  settings: Settings;
  secrets: Secrets;
} {
  const misspelt = Object.keys(llm).find((name) => /^(api_?)?key$/i.test(name));
  if (misspelt) throw new InputError(`TradingOrchestrator: unknown key "${misspelt}". Did you mean "apiKey"?`);
  const settings = parseSettings({ llm, language, knowledge }, 'TradingOrchestrator');
  const { backend, keyName, model } = settings.llm;
  if (llm.backend === undefined && (apiKey || model)) {
    throw new InputError("TradingOrchestrator: a model or an apiKey needs its backend, such as backend: 'openai'.");
  }
  const secrets = { ...process.env };
  if (apiKey && backend !== 'rules') secrets[keyName ?? BACKEND_TRAITS[backend].keyName] = apiKey;
  checkModels(settings, secrets);
  return { settings, secrets };
}
