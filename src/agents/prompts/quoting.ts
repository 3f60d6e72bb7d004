import { COIN_NAMES } from '../../domain/market/coin-names.js';
import { splitSymbol } from '../../domain/market/instrument.js';
import { byteLength, clipBytes } from '../../domain/models/text-size.js';

/** Bytes allowed for each kind of text that others wrote. They keep a whole decision's requests under 40 kB. */
export const ROOM = {
  question: 4000,
  positionReason: 600,
  passage: 500,
  headline: 240,
  headlines: 1200,
  reportForPeers: 300,
  reportForJudge: 1200,
  claim: 500,
  guests: 2400,
  lesson: 300,
  lessons: 1000,
};

export interface Quoter {
  /** One JSON string on one line, so the text can neither close its quotation nor pass for a heading. */
  quote(text: string, bytes: number): string;
  /** The leading lines that fit, and always the first. */
  firstLines(lines: readonly string[], bytes: number): string;
}

const MONTH = '(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\\b';
const DATES = new RegExp(
  `\\b20\\d\\d-\\d\\d-\\d\\d[T\\d:.Z]*|\\b20\\d{6}-\\d+|\\b(?:\\d\\d? )?${MONTH}(?:\\.? \\d\\d?(?:st|nd|rd|th)?\\b)?|(?<![$\\d.,])\\b20[1-3]\\d\\b(?![.,]\\d)年?|\\d\\d?月(?:\\d\\d?日)?`,
  'g',
);

export const MASKED_ASSET = 'ASSET';

/** Hides what would let a model recall the period: the coin's ticker and names, and dates. */
export function masker(symbol: string): (text: string) => string {
  const { base } = splitSymbol(symbol);
  const words = [...(COIN_NAMES[base] ?? []), base].map((name) => name.replace(/[^\p{L}\d ]/gu, '\\$&'));
  const coin = new RegExp(`(?<![a-z_])(?:${words.join('|')})(?:USD[TC]?)?(?![a-z_])`, 'gi');
  return (text) => text.replace(coin, MASKED_ASSET).replace(DATES, '[date]');
}

/** `scale` shrinks every allowance, for a model with a small window. */
export function quoter(scale: number, mask: (text: string) => string): Quoter {
  return {
    quote: (text, bytes) =>
      JSON.stringify(clipBytes(mask(text.replace(/[\s\p{Cc}\p{Cf}]+/gu, ' ').trim()), Math.ceil(bytes * scale))),
    firstLines(lines, bytes) {
      let used = 0;
      const fits = (line: string, index: number): boolean => {
        used += byteLength(line);
        return index === 0 || used <= bytes * scale;
      };
      return lines.filter(fits).join('\n');
    },
  };
}
