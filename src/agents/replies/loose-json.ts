import { snakeCase } from '../../domain/models/snake-case.js';
import { Unusable } from './unusable.js';

/** Numbers stay text, so that one rule reads them whether or not they were quoted. Keys are in lower snake case. */
export type Loose = string | null | Loose[] | LooseObject;
export type LooseObject = Map<string, Loose>;

/** Stands for a key that was given twice with different values. */
export const CONFLICT = '\0conflict';

const MAX_DEPTH = 12;
const BLANK = /(?:\s+|\/\/.*|\/\*[\s\S]*?\*\/)*/y;
const BARE_KEY = /[a-z_]\w*/iy;
const BARE_VALUE = /(?:[^,，}｝\]］{｛"“\n/]|\/(?![/*]))+/y;
const AFTER_STRING = /\s*(?:[:：,，}｝\]］]|\/[/*])/y;
const FULL_WIDTH: Record<string, string> = { '｛': '{', '｝': '}', '［': '[', '］': ']', '：': ':', '，': ',' };
const CLOSING_QUOTES: Record<string, string> = { '"': '"', "'": "'", '“': '”', '”': '”', '＂': '＂', '‘': '’' };
const ESCAPES: Record<string, string> = { n: '\n', t: '\t', r: '\r', b: '\b', f: '\f' };

/**
 * JSON as models write it: full-width punctuation, other quotes, bare keys, comments and trailing commas.
 * No library will do. Neither jsonrepair nor JSON5 reads full-width punctuation, and both let the last of two equal
 * keys win. jsonrepair also closes what was cut off and reads `-` as 0: numbers that the model never gave.
 */
export class LooseJson {
  constructor(
    private readonly text: string,
    /** The next character to read. */
    public at: number,
  ) {}

  object(depth = 0): LooseObject {
    const fields: LooseObject = new Map();
    this.#items('}', depth, () => {
      const name = this.#string() ?? this.#match(BARE_KEY) ?? this.#fail();
      if (!this.#take(':')) this.#fail();
      const key = snakeCase(name);
      const value = this.#value(depth + 1);
      fields.set(key, fields.has(key) && fields.get(key) !== value ? CONFLICT : value);
    });
    return fields;
  }

  #value(depth: number): Loose {
    const next = this.#peek();
    if (next === '{') return this.object(depth);
    if (next === '[') {
      const items: Loose[] = [];
      this.#items(']', depth, () => items.push(this.#value(depth + 1)));
      return items;
    }
    const quoted = this.#string();
    if (quoted !== null) return quoted;
    const bare = (this.#match(BARE_VALUE) ?? this.#fail()).trim();
    return bare === 'null' || bare === 'None' ? null : bare;
  }

  #items(close: string, depth: number, readItem: () => void): void {
    if (depth > MAX_DEPTH) throw new Unusable('its JSON is nested too deeply');
    this.at++;
    while (!this.#take(close)) {
      readItem();
      if (!this.#take(',') && this.#peek() !== close) this.#fail();
    }
  }

  #string(): string | null {
    const open = this.#peek();
    const close = CLOSING_QUOTES[open];
    if (!close) return null;
    let value = '';
    let nested = 0;
    for (this.at++; this.at < this.text.length; ) {
      const char = this.text.charAt(this.at++);
      if (char === '\\') {
        value += this.#escaped();
        continue;
      }
      // A quote that no punctuation follows, or that closes an inner quotation, belongs to the text.
      if (char === close && nested === 0 && this.#sees(AFTER_STRING)) return value;
      if (open !== close && char === open) nested++;
      else if (char === close && nested > 0) nested--;
      value += char;
    }
    return this.#fail();
  }

  #escaped(): string {
    const unicode = this.#match(/u[\da-f]{4}/iy);
    if (unicode) return String.fromCharCode(Number.parseInt(unicode.slice(1), 16));
    const char = this.text.charAt(this.at++);
    return ESCAPES[char] ?? (/[\\/"']/.test(char) ? char : `\\${char}`);
  }

  #sees(pattern: RegExp): boolean {
    pattern.lastIndex = this.at;
    return pattern.test(this.text);
  }

  #match(pattern: RegExp): string | null {
    const from = this.at;
    if (!this.#sees(pattern)) return null;
    this.at = pattern.lastIndex;
    return this.text.slice(from, this.at);
  }

  #peek(): string {
    this.#match(BLANK);
    const char = this.text.charAt(this.at);
    return FULL_WIDTH[char] ?? char;
  }

  #take(char: string): boolean {
    if (this.#peek() !== char) return false;
    this.at++;
    return true;
  }

  #fail(): never {
    if (this.at >= this.text.length) throw new Unusable('its JSON is never closed');
    throw new Unusable(
      `its JSON breaks near ${JSON.stringify(this.text.slice(Math.max(0, this.at - 20), this.at + 20))}`,
    );
  }
}
