import { appendFileSync, closeSync, constants, fstatSync, openSync, readSync, writeSync } from 'node:fs';

/** Trailing spaces leave a line room for its outcome, so that scoring never has to rewrite the file. */
const ROOM = ' '.repeat(48);
const CHUNK_BYTES = 1 << 18;
/** Longer than any line. */
const OVERLAP_BYTES = 1 << 16;

/** One write in append mode, so that lines from several processes never mix. */
export function appendLine(file: string, line: string): void {
  appendFileSync(file, `${line}${ROOM}\n`);
}

/** Searches from the end, where the lines that are still waiting for an outcome are. */
function findLine(descriptor: number, start: string): { offset: number; bytes: number } | null {
  const buffer = Buffer.alloc(CHUNK_BYTES + OVERLAP_BYTES);
  for (let end = fstatSync(descriptor).size; end > 0; end -= CHUNK_BYTES) {
    const from = Math.max(0, end - CHUNK_BYTES);
    const chunk = buffer.subarray(0, readSync(descriptor, buffer, 0, buffer.length, from));
    const at = chunk.lastIndexOf(start);
    if (at >= 0) return { offset: from + at, bytes: chunk.indexOf('\n', at) - at };
  }
  return null;
}

/** Replaces the line with the same id and account in place, or appends it when there is none or it has no room. */
export function upsertLine(file: string, line: string): void {
  const descriptor = openSync(file, constants.O_RDWR | constants.O_CREAT);
  try {
    const found = findLine(descriptor, line.slice(0, line.indexOf(',"format":') + 1));
    const spare = found ? found.bytes - Buffer.byteLength(line) : -1;
    if (found && spare >= 0) writeSync(descriptor, line + ' '.repeat(spare), found.offset);
    else appendLine(file, line);
  } finally {
    closeSync(descriptor);
  }
}
