import type { Briefing } from '../domain/debate/briefing.js';
import { InputError, messageOf } from '../domain/errors.js';
import { FACTS, type Facts } from '../domain/market/facts.js';
import { detectRegime } from '../domain/market/regime.js';
import { snakeCase } from '../domain/models/snake-case.js';
import { byteLength } from '../domain/models/text-size.js';
import type { Settings } from '../domain/settings/settings.js';

/** Free text, or named values. A number under the name of a fact, such as `rsi`, is that fact. */
export type QuestionContext = string | object;

/** It all reaches the model, so more is refused and never cut. */
const MAX_BYTES = 50_000;

const FACT_NAMES = new Set(Object.values(FACTS).flatMap(Object.keys));

function factsIn(context: QuestionContext): Facts {
  if (typeof context === 'string') return {};
  const given = Object.entries(context)
    .map(([name, value]) => [snakeCase(name), value])
    .filter(([, value]) => Number.isFinite(value));
  const price = given.filter(([name]) => name === 'price').map(([, value]) => ['close', value]);
  return Object.fromEntries([...price, ...given.filter(([name]) => FACT_NAMES.has(name))]);
}

/** JSON writes these as `{}`, and the model would answer without the data and with nobody told. */
function refuseHidden(_key: string, value: unknown): unknown {
  if (value instanceof Map || value instanceof Set || value instanceof Promise) {
    throw new Error(`it holds a ${value.constructor.name}.`);
  }
  return value;
}

function textOf(context: QuestionContext): string {
  if (typeof context === 'string') return context;
  try {
    const json = JSON.stringify(context, refuseHidden);
    if (!json.startsWith('{')) return json;
    return Object.entries(JSON.parse(json))
      .map(([name, value]) => `${name}: ${typeof value === 'string' ? value : JSON.stringify(value)}`)
      .join('; ');
  } catch (error) {
    throw new InputError(`The context must be text or plain JSON data: ${messageOf(error)}`);
  }
}

/** A briefing with no market behind it: the question, its context, and the facts that the context names. */
export function questionBriefing(id: string, question: string, context: QuestionContext, settings: Settings): Briefing {
  if (typeof question !== 'string' || question.trim() === '') {
    throw new InputError("analyze needs a question as text, such as 'BTC at $45k with RSI 65'.");
  }
  const contextText = textOf(context);
  const text = contextText ? `${question} Context: ${contextText}` : question;
  if (byteLength(text) > MAX_BYTES) {
    throw new InputError(`The question and its context are over ${MAX_BYTES / 1000} kB. Pass a summary of the data.`);
  }
  const facts = factsIn(context);
  const regime = detectRegime(facts, settings.regime);
  const { timeframe } = settings;
  return {
    id,
    symbol: '',
    asOf: 0,
    price: facts.close ?? 0,
    snapshot: { closeTime: 0, timeframe, stale: false, regime, facts, knownAt: {}, headlines: [], missing: {} },
    question: text,
    position: null,
    otherPositions: [],
    lessons: [],
  };
}
