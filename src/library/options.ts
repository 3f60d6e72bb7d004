import * as z from 'zod';
import { parseSettings } from '../config/parse-settings.js';
import { InputError } from '../domain/errors.js';
import { BACKEND_TRAITS } from '../domain/models/backends.js';
import { checkModels } from '../domain/models/check-models.js';
import type { Settings, SettingsInput } from '../domain/settings/settings.js';
import type { Secrets } from '../ports/secrets.js';
import type { QuestionContext } from './question-briefing.js';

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

export interface AnalyzeOptions {
  /** Runs the debate when the analysts conflict. Off by default. */
  enableDebate?: boolean;
  context?: QuestionContext | null;
}

const analyzeSchema = z.strictObject({
  enableDebate: z.boolean().optional(),
  context: z.custom<QuestionContext | null>((value) => /string|object/.test(typeof value)).optional(),
});

/** For callers without types, to whom a misspelt option would otherwise mean no debate and no word of it. */
export function readAnalyzeOptions(options: unknown): AnalyzeOptions {
  const { data, error } = analyzeSchema.safeParse(options ?? {});
  if (data) return data;
  const problems = error.issues.map(({ path, message }) => [...path, message].join(': ')).join('; ');
  throw new InputError(`analyze takes { enableDebate: boolean, context: text or an object }. ${problems}.`);
}
