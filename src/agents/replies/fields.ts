import type { Signal } from '../../domain/debate/roles.js';
import { clipChars } from '../../domain/models/text-size.js';
import { CONFLICT, type Loose, type LooseObject } from './loose-json.js';
import { Unusable } from './unusable.js';

const NUMBER = /^([+-]?)\$?((?:[1-9]\d{0,2}(?:,\d{3})+|\d+)(?:\.\d*)?|\.\d+)(e[+-]?\d+)?\s?(%|usd[tc]?|美元)?$/i;

const SIGNAL_WORDS = new Map<string, Signal>([
  ['BUY', 'BUY'],
  ['SELL', 'SELL'],
  ['HOLD', 'HOLD'],
  ['买入', 'BUY'],
  ['卖出', 'SELL'],
  ['持有', 'HOLD'],
  ['观望', 'HOLD'],
]);

export function field(object: LooseObject, key: string): Loose {
  const value = object.get(key) ?? null;
  if (value === CONFLICT) throw new Unusable(`it gives "${key}" twice`);
  return value;
}

export function refuse(key: string, value: Loose, wanted: string): never {
  const given =
    typeof value === 'string' ? JSON.stringify(clipChars(value, 40)) : value === null ? 'missing' : 'nested';
  throw new Unusable(`"${key}" must be ${wanted}, and is ${given}`);
}

/** The word in capitals and ordinary width, or nothing when the value is no text. */
export function word(value: Loose): string {
  return typeof value === 'string' ? value.normalize('NFKC').trim().toUpperCase() : '';
}

/** One number, written in full. A range, `61k` or `61,5` is none. */
export function numberIn(value: Loose): { amount: number; percent: boolean } | null {
  const [, sign, digits, exponent = '', unit] = NUMBER.exec(word(value).replace('−', '-')) ?? [];
  const amount = Number(`${sign}${digits?.replaceAll(',', '')}${exponent}`);
  return Number.isFinite(amount) ? { amount, percent: unit === '%' } : null;
}

/**
 * Models are asked for 0 to 100, and some answer from 0 to 1. So a bare value between 0 and 1 is a fraction, and a
 * bare 1, which is certainty on one scale and next to nothing on the other, is sent back.
 */
export function readConfidence(object: LooseObject): number {
  const value = field(object, 'confidence');
  const number = numberIn(value);
  if (!number || number.amount < 0 || number.amount > 100)
    return refuse('confidence', value, 'one number from 0 to 100');
  const { amount, percent } = number;
  if (percent || amount > 1) return amount;
  if (amount === 1) throw new Unusable('a "confidence" of 1 is ambiguous: write 100 for certainty, or 0 for none');
  return Number((amount * 100).toFixed(4));
}

export const SIGNAL_KEYS = ['signal', 'recommendation'];

/** `key` is the role's own name for it. The other name is accepted too, as long as the two agree. */
export function readSignal(object: LooseObject, key: string): Signal {
  const value = field(object, key) ?? SIGNAL_KEYS.map((name) => field(object, name)).find(Boolean) ?? null;
  const signal = SIGNAL_WORDS.get(word(value)) ?? refuse(key, value, 'BUY, SELL or HOLD');
  const differs = (name: string): boolean => (SIGNAL_WORDS.get(word(field(object, name))) ?? signal) !== signal;
  if (SIGNAL_KEYS.some(differs)) throw new Unusable('it gives two different signals');
  return signal;
}

/** Text of any length or shape, cut to `limit` characters. Control codes and broken pairs become spaces. */
export function prose(value: Loose, limit: number): string {
  const whole = (part: Loose): string => {
    if (part === null || part === CONFLICT) return '';
    if (typeof part === 'string') return part;
    return part instanceof Map
      ? [...part].map(([key, item]) => `${key}: ${whole(item)}`).join('; ')
      : part.map(whole).join(' ');
  };
  return clipChars(
    whole(value)
      .replace(/(?!\n)[\p{Cc}\p{Cs}]/gu, ' ')
      .trim(),
    limit,
  );
}

export function readProse(object: LooseObject, key: string, limit: number): string {
  return prose(field(object, key), limit) || refuse(key, null, 'some text');
}
