import { printProgress } from './output.js';

let holds = 0;

/**
 * Left to the system, Ctrl-Z could fall inside a transaction, whose lock would keep every other command from placing a
 * stop. A listener is only ever called between transactions.
 */
export function suspendSafely(): void {
  process.on('SIGTSTP', () => {
    if (holds === 0) process.kill(process.pid, 'SIGSTOP');
    else printProgress('Not suspended: orders are under way, and a position could be left without its stop.');
  });
}

/** Refuses Ctrl-Z until the function that it returns is called. */
export function refuseSuspension(): () => void {
  holds++;
  return () => void holds--;
}
