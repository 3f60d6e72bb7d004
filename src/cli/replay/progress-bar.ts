const WIDTH = 30;

/**
 * Returns a function to call after each of `total` decisions. A terminal gets one line that is redrawn. A log gets a
 * line every few seconds, and the last.
 */
export function progressBar(total: number, stream: NodeJS.WriteStream = process.stderr): () => void {
  const everyMs = stream.isTTY ? 100 : 5000;
  const began = performance.now();
  let drawnAt = began;
  let done = 0;
  const draw = (text: string): boolean =>
    stream.write(stream.isTTY ? `\x1b[K${text}${done < total ? '\r' : '\n'}` : `${text}\n`);
  return () => {
    const now = performance.now();
    if (++done < total && now - drawnAt < everyMs) return;
    drawnAt = now;
    const filled = Math.floor((WIDTH * done) / total);
    const seconds = Math.ceil((((now - began) / 1000) * (total - done)) / done);
    const left = seconds < 2 ? '' : seconds < 120 ? `, ${seconds} s left` : `, ${Math.round(seconds / 60)} min left`;
    draw(
      `[${'#'.repeat(filled).padEnd(WIDTH, '.')}] ${Math.floor((100 * done) / total)}% ${done}/${total} decisions${left}`,
    );
  };
}

/** Wipes a bar that was left unfinished. */
export function clearProgress(): void {
  if (process.stderr.isTTY) process.stderr.write('\x1b[K');
}
