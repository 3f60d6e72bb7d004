import { LooseJson, type LooseObject } from './loose-json.js';
import { Unusable } from './unusable.js';

/** Far above what any token cap lets through. */
const MAX_REPLY_CHARS = 1_000_000;

/** Each broken draft may be scanned to the reply's end, so their number is what keeps the time linear. */
const MAX_BROKEN_DRAFTS = 5;
/** What a model writes when it repeats the format before it answers. */
const PLACEHOLDER = /^(\.{3}|…|BUY\|SELL\|HOLD)$/;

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
  let brokenDrafts = 0;
  for (let at = 0, mark = find(LANDMARK, text, 0); mark; mark = find(LANDMARK, text, at)) {
    let broken = new Unusable('its thinking never ends');
    if (!mark[0].startsWith('<')) {
      const json = new LooseJson(text, mark.index);
      try {
        objects.push(json.object());
        at = json.at;
        continue;
      } catch (error) {
        if (!(error instanceof Unusable) || ++brokenDrafts > MAX_BROKEN_DRAFTS) throw error;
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
  const key = keys.find((name) => object.has(name));
  if (key) return PLACEHOLDER.test(String(object.get(key))) ? [] : [object];
  return [...object.values()].flat().flatMap((value) => (value instanceof Map ? holding(value, keys) : []));
}

/** Every object in the reply that has one of `keys`, even inside a wrapper such as `{"verdict": …}`. */
export function findAnswers(text: string, keys: readonly string[]): LooseObject[] {
  if (text.length > MAX_REPLY_CHARS) throw new Unusable('it is far too long');
  if (text.trim() === '') throw new Unusable('it is empty');
  return objectsIn(text).flatMap((object) => holding(object, keys));
}
