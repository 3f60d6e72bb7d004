import { ROLES, type Role } from '../debate/roles.js';
import { InputError } from '../errors.js';
import type { ChoiceSettings, Price, ReplyFormat } from '../settings/llm.js';
import type { Settings } from '../settings/settings.js';
import { BACKEND_TRAITS, defaultsFor, type ModelBackend } from './backends.js';

/** The model behind a role, with everything inherited and every default filled in. It holds no secret. */
export interface ModelChoice {
  /** `backend/model`, as records and output name it. */
  speaker: string;
  backend: ModelBackend;
  model: string;
  baseUrl: string;
  keyName: string;
  /** US dollars a million tokens. */
  price: Price;
  trainingCutoff: string | null;
  replyFormat: ReplyFormat;
  reasoningEffort: NonNullable<ChoiceSettings['reasoningEffort']> | null;
  temperature: number | null;
  maxOutputTokens: number;
  /** Set where a prompt could outgrow the model's window. */
  contextTokens: number | null;
  timeoutSeconds: number;
}

type LlmSettings = Pick<Settings, 'llm'>;

/** A role takes over only what still holds for it: an address belongs to a backend, and a price to a model. */
function inherited({ llm }: LlmSettings, role: Role): ChoiceSettings {
  const own = llm.roles[role] ?? {};
  const { backend, baseUrl, keyName, timeoutSeconds } = llm;
  if ((own.backend ?? backend) !== backend) return { timeoutSeconds, ...own };
  if (llm.model && (own.model ?? llm.model) !== llm.model) return { backend, baseUrl, keyName, timeoutSeconds, ...own };
  return { ...llm, ...own };
}

export function backendOf({ llm }: LlmSettings, role: Role): Settings['llm']['backend'] {
  return llm.roles[role]?.backend ?? llm.backend;
}

export function usesModels(settings: LlmSettings): boolean {
  return ROLES.some((role) => backendOf(settings, role) !== 'rules');
}

/** `path` is where the settings stand, for messages. */
function resolveChoice(backend: ModelBackend, given: ChoiceSettings, path: string): ModelChoice {
  const traits = BACKEND_TRAITS[backend];
  const { model } = given;
  const baseUrl = given.baseUrl ?? traits.baseUrl;
  if (!model)
    throw new InputError(`The ${backend} backend needs a model. Set ${path}.model, such as ${traits.example}.`);
  if (!baseUrl) {
    throw new InputError(
      `The ${backend} backend needs an address. Set ${path}.baseUrl, such as http://127.0.0.1:8000/v1.`,
    );
  }
  if (given.keyName && backend !== 'compatible') {
    throw new InputError(
      `${path}.keyName is for the compatible backend. The ${backend} backend reads ${traits.keyName}.`,
    );
  }
  const defaults = defaultsFor(backend, model, baseUrl);
  const price = given.price ?? defaults.price;
  if (!price) {
    throw new InputError(
      `The price of ${backend}/${model} is not known, so no budget could hold. Set ${path}.price to its US dollars a million tokens, such as { input: 1, output: 5 }.`,
    );
  }
  return {
    speaker: `${backend}/${model}`,
    backend,
    model,
    baseUrl,
    keyName: given.keyName ?? traits.keyName,
    price,
    trainingCutoff: given.trainingCutoff ?? null,
    replyFormat: given.replyFormat ?? defaults.replyFormat ?? 'schema',
    reasoningEffort: given.reasoningEffort ?? defaults.reasoningEffort ?? null,
    temperature: given.temperature ?? null,
    maxOutputTokens: given.maxOutputTokens ?? defaults.maxOutputTokens ?? 8192,
    contextTokens: given.contextTokens ?? defaults.contextTokens ?? null,
    timeoutSeconds: given.timeoutSeconds ?? defaults.timeoutSeconds ?? 120,
  };
}

/** Roles on `rules` are left out. Throws an InputError for a missing model, address or price. */
export function modelChoices(settings: LlmSettings): Partial<Record<Role, ModelChoice>> {
  const choices: Partial<Record<Role, ModelChoice>> = {};
  for (const role of ROLES) {
    const backend = backendOf(settings, role);
    if (backend === 'rules') continue;
    const path = settings.llm.roles[role] ? `llm.roles.${role}` : 'llm';
    choices[role] = resolveChoice(backend, inherited(settings, role), path);
  }
  return choices;
}

export function embeddingsChoice({ knowledge: { embeddings } }: Pick<Settings, 'knowledge'>): ModelChoice | null {
  return embeddings ? resolveChoice(embeddings.backend, embeddings, 'knowledge.embeddings') : null;
}
