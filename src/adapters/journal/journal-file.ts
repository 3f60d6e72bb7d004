import { closeSync, constants, fstatSync, ftruncateSync, openSync, readSync, writeSync } from 'node:fs';

/** Trailing spaces leave a line room for its outcome, so that scoring never has to rewrite the file. */
const ROOM = ' '.repeat(48);
const CHUNK_BYTES = 1 << 18;
/** Longer than any line. */
const OVERLAP_BYTES = 1 << 16;
const PRIVATE = 0o600;

/** One write in append mode, so that lines from several processes never mix. */
export function appendLine(file: string, line: string): void {
  const bytes = Buffer.from(`${line}${ROOM}\n`);
  const descriptor = openSync(file, 'a', PRIVATE);
  try {
    const written = writeSync(descriptor, bytes);
    if (written === bytes.length) return;
    // Half a line would spoil the next one too.
    ftruncateSync(descriptor, fstatSync(descriptor).size - written);
    throw Object.assign(new Error(`no room for a line of ${file}`), { code: 'ENOSPC' });
  } finally {
    closeSync(descriptor);
  }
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
  const descriptor = openSync(file, constants.O_RDWR | constants.O_CREAT, PRIVATE);
  try {
    const found = findLine(descriptor, line.slice(0, line.indexOf(',"format":') + 1));
    const spare = found ? found.bytes - Buffer.byteLength(line) : -1;
    if (found && spare >= 0) writeSync(descriptor, line + ' '.repeat(spare), found.offset);
    else appendLine(file, line);
  } finally {
    closeSync(descriptor);
  }
}
