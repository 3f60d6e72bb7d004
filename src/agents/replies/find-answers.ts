import { LooseJson, type LooseObject } from './loose-json.js';
import { Unusable } from './unusable.js';

/** Far above what any token cap lets through. */
const MAX_REPLY_CHARS = 1_000_000;

const THOUGHT = '(?:think|thinking|thought|reasoning)';
/** A thought tag, or a brace with a key after it. Other braces are prose. */
const LANDMARK = new RegExp(`</?${THOUGHT}>|[{｛](?=\\s*(?:["'“”＂‘]|/[/*]|[a-z_]\\w{0,40}\\s*[:：]))`, 'gi');
const THOUGHT_END = new RegExp(`</${THOUGHT}>`, 'gi');

function find(pattern: RegExp, text: string, from: number): RegExpExecArray | null {
  pattern.lastIndex = from;
  return pattern.exec(text);
}

/** The JSON objects of a reply that stand outside its thinking. */
function objectsIn(text: string): LooseObject[] {
  let objects: LooseObject[] = [];
  for (let at = 0, mark = find(LANDMARK, text, 0); mark; mark = find(LANDMARK, text, at)) {
    let broken = new Unusable('its thinking never ends');
    if (!mark[0].startsWith('<')) {
      const json = new LooseJson(text, mark.index);
      try {
        objects.push(json.object());
        at = json.at;
        continue;
      } catch (error) {
        if (!(error instanceof Unusable)) throw error;
        broken = error;
      }
    }
    // Some chat templates open the thought themselves, so all before a lone closing tag was a draft, broken or not.
    const end = find(THOUGHT_END, text, mark.index);
    if (!end) throw broken;
    if (!/^<\w/.test(mark[0])) objects = [];
    at = end.index + end[0].length;
  }
  return objects;
}

function holding(object: LooseObject, keys: readonly string[]): LooseObject[] {
  if (keys.some((key) => object.has(key))) return [object];
  return [...object.values()].flat().flatMap((value) => (value instanceof Map ? holding(value, keys) : []));
}

/** Every object in the reply that has one of `keys`, even inside a wrapper such as `{"verdict": …}`. */
export function findAnswers(text: string, keys: readonly string[]): LooseObject[] {
  if (text.length > MAX_REPLY_CHARS) throw new Unusable('it is far too long');
  if (text.trim() === '') throw new Unusable('it is empty');
  return objectsIn(text).flatMap((object) => holding(object, keys));
}
