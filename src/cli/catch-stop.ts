import { closeSync } from 'node:fs';
import { isatty } from 'node:tty';
import { inspect } from 'node:util';
import { MINUTE_MS } from '../domain/time.js';
import { printError } from './output.js';

const SIGNALS = ['SIGINT', 'SIGTERM'] as const;
/** Under npm or npx one Ctrl-C arrives twice: from the terminal, and passed on. */
const ECHO_MS = 500;
/** An uncaught error may leave work waiting for ever. This is longer than any order takes. */
const AFTER_FAULT_MS = 5 * MINUTE_MS;

export const INTERRUPTED = 130;

/** `nohup` always sends the output elsewhere. That is its only trace, because Node undoes its ignoring of SIGHUP. */
const onTerminal = process.stdout.isTTY || process.stderr.isTTY;

/** Output that nobody reads any more must not end a command, and neither must a hang-up under `nohup`. */
export function outliveOutput(): void {
  process.stderr.on('error', () => {});
  process.stdout.on('error', ({ code, message }: NodeJS.ErrnoException) => {
    if (code === 'EPIPE' || code === 'EIO') return;
    printError(`The result could not be written: ${message}`);
    process.exitCode = 1;
  });
  if (!onTerminal) process.on('SIGHUP', () => {});
  // On its way out Node restores each terminal that it has not closed, and crashes if one has hung up.
  const terminals = [0, 1, 2].filter(isatty);
  process.on('exit', () => {
    for (const descriptor of terminals) if (!isatty(descriptor)) closeSync(descriptor);
  });
}

/**
 * Node waits for a terminal to take each line, so Ctrl-S or a stalled SSH link would halt the process, even between a
 * fill and its stop. Pipes never wait. There is no public switch for this.
 */
function neverWaitForTerminal(): void {
  const stream = process.stderr as typeof process.stderr & { _handle: { setBlocking(on: boolean): void } };
  if (stream.isTTY) stream._handle.setBlocking(false);
}

/**
 * Turns the first Ctrl-C, hang-up of the terminal or uncaught error into a call of `onStop`, which is given that error.
 * A second Ctrl-C ends the process. Returns a function that undoes this.
 */
export function catchStop(onStop: (fault?: unknown) => void): () => void {
  neverWaitForTerminal();
  let stopped = false;
  let firstAt: number | undefined;
  const stop = (fault?: unknown): void => {
    if (stopped) return;
    stopped = true;
    onStop(fault);
  };
  const interrupt = (): void => {
    firstAt ??= performance.now();
    if (performance.now() - firstAt > ECHO_MS) process.exit(INTERRUPTED);
    stop();
  };
  const hangUp = (): void => {
    if (onTerminal) stop();
  };
  const fail = (fault: unknown): void => {
    printError(fault instanceof Error ? (fault.stack ?? fault.message) : inspect(fault));
    process.exitCode = 1;
    setTimeout(() => process.exit(), AFTER_FAULT_MS).unref();
    stop(fault);
  };
  for (const name of SIGNALS) process.on(name, interrupt);
  process.on('SIGHUP', hangUp).on('uncaughtException', fail);
  return () => {
    for (const name of SIGNALS) process.off(name, interrupt);
    process.off('SIGHUP', hangUp).off('uncaughtException', fail);
  };
}
