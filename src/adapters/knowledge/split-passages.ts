export interface Section {
  title: string;
  heading: string;
  text: string;
}

/** In UTF-8, because that is how prompts are budgeted: about 500 English characters, or 165 Chinese. */
const MAX_PASSAGE_BYTES = 500;
const MAX_HEADING = 80;

/** Paragraphs, then sentences, clauses, words and at last characters. */
const BREAKS = [/(?<=\n\n)/, /(?<=[.!?]\s|[。！？])/, /(?<=[,;:]\s|[，；、])/, /(?<=\s)/, /(?=.)/su];

/** Cuts at the coarsest break that makes the pieces fit, and packs neighbours together again. */
function pieces(text: string, level: number): string[] {
  const pattern = BREAKS[level];
  if (!pattern || Buffer.byteLength(text.trim()) <= MAX_PASSAGE_BYTES) return [text];
  const packed = [''];
  let bytes = 0;
  for (const piece of text.split(pattern).flatMap((part) => pieces(part, level + 1))) {
    const size = Buffer.byteLength(piece);
    if (bytes + size > MAX_PASSAGE_BYTES) {
      packed.push('');
      bytes = 0;
    }
    packed[packed.length - 1] += piece;
    bytes += size;
  }
  return packed;
}

export function splitPassages(text: string): string[] {
  const paragraphs = text
    .replace(/[^\S\n]+|[^\P{Cc}\n]+/gu, ' ')
    .replace(/ ?\n ?/g, '\n')
    // A line that was wrapped: Chinese joins with no space, and a word that was hyphenated is whole again.
    .replace(/(?<=[\p{sc=Han}，、])\n(?=\p{sc=Han})|(?<=\p{Ll})-\n(?=\p{Ll})/gu, '')
    .replace(/\n+/g, (breaks) => (breaks.length > 1 ? '\n\n' : ' '));
  return pieces(paragraphs, 0)
    .map((piece) => piece.replace(/\s+/g, ' ').trim())
    .filter((piece) => /[\p{L}\d]/u.test(piece));
}

/** The text under each heading, without front matter, comments, pictures or link addresses. */
export function markdownSections(markdown: string): Section[] {
  const lines = markdown
    .replace(/\r\n?/g, '\n')
    .replace(/^---\n.{0,5000}?\n---\n|<!--(?:(?!<!--).){0,5000}?-->|!\[[^[\]\n]*\]\([^()\n]*\)/gs, '')
    .replace(/\[([^[\]\n]*)\]\([^()\n]*\)/g, '$1')
    .replace(/^([^\s#-].*)\n(=|-)\2{2,} *$/gm, (_whole, text, mark) => `${mark === '=' ? '#' : '##'} ${text}`)
    .split('\n');
  let section: Section = { title: '', heading: '', text: '' };
  const sections = [section];
  let inCode = false;
  for (const line of lines) {
    const isFence = /^\s*(```|~~~)/.test(line);
    if (isFence) inCode = !inCode;
    const [, marks, words] = (!inCode && /^(#{1,6})\s(.*)/.exec(line)) || [];
    if (words === undefined) {
      section.text += isFence ? '\n' : `${line}\n`;
      continue;
    }
    const heading = words
      .slice(0, MAX_HEADING)
      .replace(/[*`#\p{Cc}]/gu, '')
      .trim();
    section = { title: marks === '#' ? heading : section.title, heading, text: '' };
    sections.push(section);
  }
  return sections;
}
