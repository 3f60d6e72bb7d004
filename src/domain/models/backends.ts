import type { Backend, ChoiceSettings, Price } from '../settings/llm.js';

export type ModelBackend = Exclude<Backend, 'rules'>;

interface Traits {
  baseUrl: string | null;
  keyName: string;
  needsKey: boolean;
  /** Shown in messages. It is no default, because a default model outlives its provider's support. */
  example: string;
  tokenCap: 'max_tokens' | 'max_completion_tokens';
  defaults(model: string): ChoiceSettings;
}

const FREE: Price = { input: 0, output: 0 };

const OPENAI_PRICES = new Map<string, Price>([
  ['gpt-6.2-sol', { input: 2, output: 10 }],
  ['gpt-6.1-terra', { input: 1, output: 5 }],
  ['gpt-6-luna', { input: 0.1, output: 0.5 }],
  ['text-embedding-3-small', { input: 0.02, output: 0 }],
  ['text-embedding-3-large', { input: 0.13, output: 0 }],
]);

export const BACKEND_TRAITS: Record<ModelBackend, Traits> = {
  openai: {
    baseUrl: 'https://api.openai.com/v1',
    keyName: 'OPENAI_API_KEY',
    needsKey: true,
    example: 'gpt-6-luna',
    tokenCap: 'max_completion_tokens',
    // Reasoning counts against the token cap, and models that do not reason refuse the parameter.
    defaults: (model) => ({
      price: OPENAI_PRICES.get(model),
      reasoningEffort: /^(gpt-[5-9]|o\d)(?!.*-(chat|pro))/.test(model) ? 'low' : undefined,
    }),
  },
  groq: {
    baseUrl: 'https://api.groq.com/openai/v1',
    keyName: 'GROQ_API_KEY',
    needsKey: true,
    example: 'openai/gpt-oss-120b',
    tokenCap: 'max_completion_tokens',
    // Groq counts the whole cap against the tokens allowed a minute.
    defaults: (model) => ({ maxOutputTokens: 4096, reasoningEffort: /gpt-oss/.test(model) ? 'low' : undefined }),
  },
  ollama: {
    baseUrl: 'http://127.0.0.1:11434/v1',
    keyName: 'OLLAMA_API_KEY',
    needsKey: false,
    example: 'deepseek-r1',
    tokenCap: 'max_tokens',
    // It answers one request at a time unless told otherwise, so the fifth analyst waits for four.
    defaults: () => ({ price: FREE, contextTokens: 4096, timeoutSeconds: 270 }),
  },
  deepseek: {
    baseUrl: 'https://api.deepseek.com',
    keyName: 'DEEPSEEK_API_KEY',
    needsKey: true,
    example: 'deepseek-flash',
    tokenCap: 'max_tokens',
    defaults: () => ({ replyFormat: 'json' }),
  },
  openrouter: {
    baseUrl: 'https://openrouter.ai/api/v1',
    keyName: 'OPENROUTER_API_KEY',
    needsKey: true,
    example: 'openai/gpt-oss-120b',
    tokenCap: 'max_tokens',
    defaults: (model) => ({ price: model.endsWith(':free') ? FREE : undefined }),
  },
  compatible: {
    baseUrl: null,
    keyName: 'COMPATIBLE_API_KEY',
    needsKey: false,
    example: 'the name your server lists',
    tokenCap: 'max_tokens',
    defaults: () => ({}),
  },
};

export function isLoopback(baseUrl: string): boolean {
  return /^(localhost|127(\.\d+){3}|\[::1\])$/.test(new URL(baseUrl).hostname);
}

/** What a model is run with where the settings are silent. */
export function defaultsFor(backend: ModelBackend, model: string, baseUrl: string): ChoiceSettings {
  const defaults = BACKEND_TRAITS[backend].defaults(model);
  return isLoopback(baseUrl) ? { ...defaults, price: FREE } : defaults;
}
