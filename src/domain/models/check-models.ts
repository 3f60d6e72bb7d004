import { InputError } from '../errors.js';
import type { Settings } from '../settings/settings.js';
import { BACKEND_TRAITS, isLoopback } from './backends.js';
import { embeddingsChoice, type ModelChoice, modelChoices } from './choice.js';

type ModelSettings = Pick<Settings, 'llm' | 'knowledge'>;

/** Only analysts on a model read the knowledge base, so on `rules` no embeddings are needed either. */
function allChoices(settings: ModelSettings): ModelChoice[] {
  const choices = Object.values(modelChoices(settings));
  const embeddings = choices.length > 0 && embeddingsChoice(settings);
  return embeddings ? [...choices, embeddings] : choices;
}

/** The secrets that the chosen models would use, whether they are required or not. */
export function modelSecretNames(settings: ModelSettings): string[] {
  return [...new Set(allChoices(settings).map(({ keyName }) => keyName))];
}

/** Refuses a missing model, address, price or key before a run starts. It contacts nobody. */
export function checkModels(settings: ModelSettings, secrets: Readonly<Record<string, string | undefined>>): void {
  const originOfKey = new Map<string, string>();
  for (const { backend, baseUrl, keyName, speaker } of allChoices(settings)) {
    const key = secrets[keyName]?.trim();
    if (!key) {
      if (!BACKEND_TRAITS[backend].needsKey || isLoopback(baseUrl)) continue;
      throw new InputError(`${speaker} needs a key. Set ${keyName} in the environment or in .env.`);
    }
    // Checked here because fetch quotes a header value that it refuses.
    if (/[^!-~]/.test(key))
      throw new InputError(`${keyName} holds a space or a character that no key has. Copy it again.`);
    const { origin } = new URL(baseUrl);
    const first = originOfKey.get(keyName) ?? origin;
    if (backend === 'compatible' && first !== origin) {
      throw new InputError(
        `${keyName} would go to both ${first} and ${origin}. Give one of them its own keyName, such as COMPATIBLE_SECOND_API_KEY.`,
      );
    }
    originOfKey.set(keyName, first);
  }
}
