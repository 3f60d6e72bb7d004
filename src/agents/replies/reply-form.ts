import type { JsonSchema } from '../../ports/model.js';
import { findAnswers } from './find-answers.js';
import type { LooseObject } from './loose-json.js';
import { Unusable } from './unusable.js';

/** What one role must answer, and how the answer is read. */
export interface ReplyForm<T> {
  /** Strict and plain: every property is required, and there are no references or unions of objects. */
  schema: JsonSchema;
  /** An object with one of these keys is an answer. */
  keys: readonly string[];
  read(answer: LooseObject): T;
  /** What two answers in one reply must share to count as the same answer. */
  gist(value: T): unknown;
}

export const TEXT: JsonSchema = { type: 'string' };
export const CONFIDENCE: JsonSchema = { type: 'number', minimum: 0, maximum: 100 };
export const PRICE: JsonSchema = { type: ['number', 'null'] };

export function oneOf(values: readonly string[]): JsonSchema {
  return { type: 'string', enum: values };
}

export function objectOf(properties: Record<string, JsonSchema>): JsonSchema {
  return { type: 'object', properties, required: Object.keys(properties), additionalProperties: false };
}

/** The schema in a few words, for the prompt, since some servers take no schema and others ignore it. */
export function sketch(schema: JsonSchema): string {
  if (schema.enum) return (schema.enum as string[]).join('|');
  if (schema.items) return `[${sketch(schema.items as JsonSchema)}]`;
  if (schema.maximum) return `${schema.minimum}-${schema.maximum}`;
  if (!schema.properties) return [schema.type].flat().join('|');
  const fields = Object.entries(schema.properties as Record<string, JsonSchema>);
  return `{${fields.map(([key, value]) => `"${key}":${sketch(value)}`).join(',')}}`;
}

export type Reading<T> = { value: T; problem: null } | { problem: string };

/** The one reader of model replies: tolerant about form, strict about meaning. It never guesses. */
export function readReply<T>(form: ReplyForm<T>, text: string): Reading<T> {
  try {
    const values = findAnswers(text, form.keys).map(form.read);
    const value = values.at(-1);
    if (value === undefined) return { problem: `it holds no JSON object with "${form.keys[0]}"` };
    const gists = new Set(values.map((each) => JSON.stringify(form.gist(each))));
    return gists.size > 1 ? { problem: 'it holds two different answers' } : { value, problem: null };
  } catch (error) {
    if (error instanceof Unusable) return { problem: error.message };
    throw error;
  }
}
