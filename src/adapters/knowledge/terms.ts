import { stemmer } from 'stemmer';
import { GLOSSARY } from './glossary.js';

const STOP_WORDS = new Set(
  (
    'a about after all also am an and any are as at be been but by can could did do does for from get had has have how ' +
    'i if in into is it its just me my no not now of on or our really s should so some t than that the their them then ' +
    'there these they this to was we what when where whether which while who why will with would you your'
  ).split(' '),
);

const stems = new Map<string, string>();

function stem(word: string): string {
  const known = stems.get(word) ?? stemmer(word);
  stems.set(word, known);
  return known;
}

const isChinese = (word: string): boolean => word >= '\u3040';

const MEANINGS = new Map(
  Object.entries(GLOSSARY).flatMap(([meaning, names]) =>
    names.split(' ').map((name) => [stem(name), meaning.split(' ').map(stem)]),
  ),
);
/** Longest first, so that a term wins over a shorter one that it begins with. */
const CHINESE_NAMES = new RegExp(
  [...MEANINGS.keys()]
    .filter(isChinese)
    .sort((a, b) => b.length - a.length)
    .join('|'),
  'g',
);

/** Chinese has no spaces. Overlapping pairs of characters find its words with no dictionary. */
function pairs(run: string): string[] {
  const characters = [...run];
  return characters.length === 1 ? [run] : characters.slice(1).map((next, index) => characters[index] + next);
}

function termsOfWord(word: string): string[] {
  if (STOP_WORDS.has(word)) return [];
  const [own, names] = isChinese(word) ? [pairs(word), word.match(CHINESE_NAMES) ?? []] : [[stem(word)], [stem(word)]];
  return own.concat(names.flatMap((name) => MEANINGS.get(name) ?? []));
}

export function termsOf(text: string): string[] {
  const words = text
    .normalize('NFKC')
    .toLowerCase()
    .match(/[\u3040-\u9fff]+|[a-z\u00c0-\u1fff]+|\d+/g);
  return words?.flatMap(termsOfWord) ?? [];
}
