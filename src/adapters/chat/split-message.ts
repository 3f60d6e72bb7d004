import type { Channel } from './channel.js';

/** The most that escaping makes of one character: `&` becomes `&amp;`. */
const MAX_GROWTH = 5;

/** Escaped parts that each fit the channel, broken between lines where possible. Later parts open with the label. */
export function splitMessage(text: string, label: string, channel: Channel): string[] {
  const opening = channel.escape(`${label} …`);
  const room = channel.maxLength - opening.length - 1;
  const piece = new RegExp(`.{1,${Math.floor(room / MAX_GROWTH)}}`, 'gsu');
  const rows = text.split('\n').flatMap((line) => {
    const escaped = channel.escape(line);
    return escaped.length <= room ? [escaped] : (line.match(piece) ?? []).map(channel.escape);
  });
  const parts: string[] = [];
  let part = rows[0] ?? '';
  for (const row of rows.slice(1)) {
    if (part.length + 1 + row.length > channel.maxLength) {
      parts.push(part);
      part = opening;
    }
    part += `\n${row}`;
  }
  return [...parts, part];
}
