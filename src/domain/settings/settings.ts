import * as z from 'zod';
import { awsSchema } from './aws.js';
import { chatSchema } from './chat.js';
import { exchangeSchema, executionSchema } from './exchange.js';
import { feedsSchema } from './feeds.js';
import { knowledgeSchema } from './knowledge.js';
import { llmSchema } from './llm.js';
import { protectionsSchema } from './protections.js';
import { regimeSettingsSchema, riskSchema } from './risk.js';
import { scheduleSchema, triggersSchema } from './schedule.js';
import { scoringSchema } from './scoring.js';

export const MOST_SYMBOLS = 100;
const PAPER_CAPITAL = 10_000;

export const symbolSchema = z
  .string()
  .trim()
  .toUpperCase()
  .regex(/^[\p{L}\d.]{1,20}\/[A-Z\d]{2,10}$/u, 'must be written BASE/QUOTE, such as BTC/USDT');

export const settingsSchema = z
  .strictObject({
    symbols: z.array(symbolSchema).min(1).max(MOST_SYMBOLS).default(['BTC/USDT']),
    /** What Tribunal may trade with, in the quote currency. */
    capital: z.number().positive().optional(),
    timeframe: z.enum(['1h', '2h', '4h', '6h', '12h', '1d']).default('4h'),
    language: z.enum(['en', 'zh']).default('en'),
    exchange: exchangeSchema.prefault({}),
    execution: executionSchema.prefault({}),
    llm: llmSchema.prefault({}),
    debate: z.strictObject({ enabled: z.boolean().default(true), revision: z.boolean().default(false) }).prefault({}),
    regime: regimeSettingsSchema.prefault({}),
    risk: riskSchema.prefault({}),
    protections: protectionsSchema.prefault({}),
    schedule: scheduleSchema.prefault({}),
    triggers: triggersSchema.prefault({}),
    feeds: feedsSchema.prefault({}),
    knowledge: knowledgeSchema.prefault({}),
    scoring: scoringSchema.prefault({}),
    chat: chatSchema.prefault({}),
    aws: awsSchema.prefault({}),
  })
  .superRefine(({ symbols, capital, exchange, risk }, context) => {
    const refuse = (path: string[], message: string): void => context.addIssue({ code: 'custom', path, message });
    if (exchange.mode === 'live' && capital === undefined) {
      refuse(['capital'], 'must be stated for live trading: it is the most that Tribunal may trade with');
    }
    if (new Set(symbols).size < symbols.length) refuse(['symbols'], 'lists a symbol twice');
    if (new Set(symbols.map((symbol) => symbol.split('/')[1])).size > 1) {
      refuse(['symbols'], 'must share one quote currency, because they share one ledger');
    }
    for (const symbol of Object.keys(risk.allocationPct)) {
      if (!symbols.includes(symbol)) refuse(['risk', 'allocationPct', symbol], 'is not among the symbols');
    }
  })
  .transform((settings) => ({ ...settings, capital: settings.capital ?? PAPER_CAPITAL }));

export type Settings = z.output<typeof settingsSchema>;
export type SettingsInput = z.input<typeof settingsSchema>;
export type Language = Settings['language'];
