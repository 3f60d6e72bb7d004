import * as z from 'zod';
import { isTradingVenue, TRADING_VENUES } from '../../adapters/ccxt/source.js';
import { CHANNELS } from '../../domain/chat/channels.js';
import { BACKEND_TRAITS, defaultsFor } from '../../domain/models/backends.js';
import { BACKENDS, llmSchema } from '../../domain/settings/llm.js';
import { scheduleSchema } from '../../domain/settings/schedule.js';
import { settingsSchema } from '../../domain/settings/settings.js';

const word = z.string().trim().toLowerCase();

function oneOf<const Values extends readonly string[]>(values: Values): z.ZodType<Values[number], string> {
  return word.pipe(z.enum(values, `must be one of ${values.join(', ')}`) as z.ZodType<Values[number], string>);
}

const MARKET_TYPES = ['spot', 'perpetual'] as const;
const MODES = ['paper', 'demo', 'live'] as const;
const CHATS = ['none', ...CHANNELS] as const;
const LANGUAGES = ['en', 'zh'] as const;

/** Each answer, from the text that was typed or given as a flag. */
export const answerSchemas = {
  symbols: z.string().transform((text, context) => {
    const { data, error } = settingsSchema.safeParse({ symbols: text.split(/[\s,;，]+/).filter(Boolean) });
    for (const { message } of error?.issues ?? []) context.addIssue(message);
    return data?.symbols ?? [];
  }),
  exchange: word.regex(/^[a-z\d]+$/, 'must be a ccxt id, such as binance'),
  marketType: oneOf(MARKET_TYPES),
  mode: oneOf(MODES),
  // "1,000" and "1.000" each mean two things.
  capital: word.regex(/^[1-9]\d{0,11}(\.\d{1,2})?$/, 'must be a plain amount, such as 1000').transform(Number),
  backend: oneOf(BACKENDS),
  model: z.string().trim().min(1, 'must not be empty').max(200),
  baseUrl: llmSchema.shape.baseUrl.unwrap(),
  price: word.regex(/^\d+(\.\d+)? *[, /] *\d+(\.\d+)?$/, 'must be two amounts, such as 0.15,0.60').transform((text) => {
    const [input = 0, output = 0] = text.split(/[, /]+/).map(Number);
    return { input, output };
  }),
  chat: oneOf(CHATS),
  timezone: scheduleSchema.shape.timezone.unwrap(),
  language: oneOf(LANGUAGES),
};

export type AnswerName = keyof typeof answerSchemas;
export type Answers = { [Name in AnswerName]?: z.output<(typeof answerSchemas)[Name]> };

export interface Question {
  message: string;
  choices?: readonly string[];
  hints?: Record<string, string>;
  /** What is taken when nobody is asked. Without one, the question must be answered. */
  fallback?: string;
  example?: string;
}

const DEFAULTS = settingsSchema.parse({});

/** In the order asked. Each sees the answers so far, and is null when they leave nothing to ask. */
export const QUESTIONS: Record<AnswerName, (answers: Answers) => Question | null> = {
  symbols: () => ({ message: 'Symbols to trade', fallback: DEFAULTS.symbols.join() }),
  exchange: () => ({ message: 'Exchange', choices: TRADING_VENUES, fallback: DEFAULTS.exchange.id }),
  marketType: () => ({
    message: 'Market',
    choices: MARKET_TYPES,
    hints: { spot: 'long only', perpetual: 'long and short, leverage 1' },
    fallback: DEFAULTS.exchange.market,
  }),
  mode: ({ exchange = '' }) => ({
    message: 'Mode',
    choices: isTradingVenue(exchange) ? MODES : ['paper'],
    hints: { paper: 'live prices, simulated orders, no key', demo: "the exchange's demo account", live: 'real money' },
    fallback: DEFAULTS.exchange.mode,
  }),
  capital: ({ mode }) => {
    if (mode === 'paper') return null;
    const message = 'The most that Tribunal may trade with, in the quote currency';
    return mode === 'live' ? { message, example: '1000' } : { message, fallback: String(DEFAULTS.capital) };
  },
  backend: () => ({
    message: 'Who debates?',
    choices: BACKENDS,
    hints: { rules: 'no model, no key, no cost', ollama: 'on this machine', compatible: 'any OpenAI-style server' },
    fallback: DEFAULTS.llm.backend,
  }),
  model: ({ backend = 'rules' }) =>
    backend === 'rules' ? null : { message: 'Model', example: BACKEND_TRAITS[backend].example },
  baseUrl: ({ backend }) =>
    backend === 'compatible' ? { message: "The server's address", example: 'http://127.0.0.1:8000/v1' } : null,
  price: ({ backend = 'rules', model = '', baseUrl }) =>
    backend === 'rules' || defaultsFor(backend, model, baseUrl ?? BACKEND_TRAITS[backend].baseUrl ?? '').price
      ? null
      : { message: 'Its price in US dollars a million tokens, in and out, for the budget', example: '0.15,0.60' },
  chat: () => ({ message: 'Send messages to', choices: CHATS, fallback: 'none' }),
  timezone: () => ({ message: 'Time zone of the schedule', fallback: DEFAULTS.schedule.timezone }),
  language: () => ({
    message: 'Language of reasons and messages',
    choices: LANGUAGES,
    hints: { en: 'English', zh: '中文' },
    fallback: DEFAULTS.language,
  }),
};
