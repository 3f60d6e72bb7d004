import { catchStop, INTERRUPTED } from './catch-stop.js';
import { printProgress } from './output.js';
import { refuseSuspension } from './suspend.js';

const FINISHING =
  'Finishing the orders under way, so that no position is left without its stop. Press Ctrl-C again to stop at once.';

/** From here on, Ctrl-C, Ctrl-Z, a hang-up or an uncaught error lets the command finish. */
export function finishDespiteStop(): void {
  refuseSuspension();
  catchStop(() => printProgress(FINISHING));
}

/** Holds any of those back until the work is done, and then ends the process. */
export async function uninterrupted<T>(work: () => Promise<T>): Promise<T> {
  let stopped = false;
  const release = catchStop(() => {
    stopped = true;
    printProgress(FINISHING);
  });
  const allowSuspension = refuseSuspension();
  try {
    return await work();
  } finally {
    allowSuspension();
    release();
    if (stopped) process.exit(process.exitCode ?? INTERRUPTED);
  }
}
