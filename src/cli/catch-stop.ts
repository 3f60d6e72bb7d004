const SIGNALS = ['SIGINT', 'SIGTERM'] as const;
/** Under npm or npx one Ctrl-C arrives twice: from the terminal, and passed on. */
const ECHO_MS = 500;

export const INTERRUPTED = 130;

/** Turns the first Ctrl-C into a call of `onStop`. A second one ends the process. Returns a function that undoes this. */
export function catchStop(onStop: () => void): () => void {
  let firstAt: number | undefined;
  const listener = (): void => {
    if (firstAt === undefined) {
      firstAt = performance.now();
      onStop();
    } else if (performance.now() - firstAt > ECHO_MS) process.exit(INTERRUPTED);
  };
  for (const name of SIGNALS) process.on(name, listener);
  return () => {
    for (const name of SIGNALS) process.off(name, listener);
  };
}
