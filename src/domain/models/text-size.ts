const encoder = new TextEncoder();
const ELLIPSIS = '…';

export function byteLength(text: string): number {
  return encoder.encode(text).length;
}

/** On the high side for prose, and about right for Chinese and for rows of figures. */
export function estimateTokens(text: string): number {
  return Math.ceil(byteLength(text) / 3);
}

/** At most `limit` characters, never ending in half of a surrogate pair. */
export function clipChars(text: string, limit: number): string {
  return text.length <= limit ? text : text.slice(0, limit - 1).replace(/[\ud800-\udbff]$/, '') + ELLIPSIS;
}

/** Cuts from the middle, because a text opens with its finding and closes with its conclusion. */
export function clipBytes(text: string, limit: number): string {
  const bytes = encoder.encode(text);
  if (bytes.length <= limit) return text;
  const room = Math.max(0, limit - byteLength(ELLIPSIS));
  const tailBytes = Math.floor(room / 3);
  const decoder = new TextDecoder();
  const head = decoder.decode(bytes.subarray(0, room - tailBytes)).replace(/\ufffd+$/, '');
  const tail = decoder.decode(bytes.subarray(bytes.length - tailBytes)).replace(/^\ufffd+/, '');
  return head + ELLIPSIS + tail;
}
