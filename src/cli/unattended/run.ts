import { type Config, loadConfig } from '../../config/load-config.js';
import { symbolState } from '../../domain/account/account.js';
import { activeSymbols } from '../../domain/account/health.js';
import { InputError, messageOf, UnlistedError } from '../../domain/errors.js';
import { checkModels } from '../../domain/models/check-models.js';
import { isoTime } from '../../domain/time.js';
import { venueName } from '../../domain/triggers/harmful-change.js';
import { nextWindow } from '../../domain/triggers/schedule.js';
import { runLockFile } from '../../local/data-folder.js';
import { tryToLock } from '../../local/folder-lock.js';
import { runScheduler } from '../../local/scheduler.js';
import { RunQueue } from '../../local/scheduler-queue.js';
import type { Context } from '../../steps/context.js';
import { parseTrigger } from '../../steps/cycle/admit.js';
import { readAccount } from '../../steps/trading/account-item.js';
import { closePositions } from '../../steps/trading/close-positions.js';
import { refuseHarmfulChange } from '../../wiring/accounts.js';
import { openLiveSession } from '../../wiring/live-session.js';
import type { Closable } from '../../wiring/local-account.js';
import { catchStop } from '../catch-stop.js';
import type { CommonOptions } from '../options.js';
import { printResult } from '../output.js';
import { logged, logLine } from './run-log.js';

const REMEDY = 'Put the earlier settings back and run `tribunal close --all`, or wait until it has closed.';

/** The first signal lets every step finish. A second one ends the process, which is as safe as a kill. */
function stopSignal({ notifier }: Context): AbortSignal {
  const stop = new AbortController();
  catchStop((fault) => {
    if (fault !== undefined) {
      const message = `\`tribunal run\` is stopping after an unexpected error, and must be started again: ${messageOf(fault)}`;
      notifier.notify({ kind: 'alert', code: 'silent_monitor', symbol: null, message });
    }
    logLine('Stopping once the steps under way have finished. Press Ctrl-C again to stop at once.');
    stop.abort();
  });
  return stop.signal;
}

/**
 * A mistyped symbol never gets better, so it ends the command. But one that was delisted must not keep the others from
 * being looked after, and neither must an exchange that is away.
 */
async function checkSymbols({ settings, market, store }: Context): Promise<void> {
  const account = await readAccount(store);
  const check = (symbol: string): Promise<unknown> =>
    market.instrument(symbol).catch((error: unknown) => {
      if (!(error instanceof InputError)) return;
      const mayBeDelisted = symbolState(account, symbol).revision > 0 || activeSymbols(account).length > 0;
      if (!(error instanceof UnlistedError && mayBeDelisted)) throw error;
      logLine(`${symbol} is not listed on ${settings.exchange.id}. The other symbols go on.`);
    });
  await Promise.all(settings.symbols.map(check));
}

async function listenForChat(context: Context, { secrets }: Config, queue: RunQueue): Promise<Closable | undefined> {
  if (!context.settings.chat.feishu) return undefined;
  const { listenForFeishu } = await import('../../wiring/chat-inbound.js');
  const listener = await listenForFeishu({
    core: context,
    secrets,
    log: logLine,
    host: {
      debate: (trigger) => queue.send([parseTrigger(trigger)]),
      close: (request) => closePositions(context, request),
    },
  });
  logLine(`Listening for Feishu events at ${listener.url}`);
  return listener;
}

async function serve(context: Context, config: Config, json: boolean | undefined): Promise<void> {
  const { symbols, exchange, schedule } = context.settings;
  const signal = stopSignal(context);
  const queue = new RunQueue(context, signal, logLine);
  const listener = await listenForChat(context, config, queue);
  try {
    const next = nextWindow(schedule, context.clock.now());
    logLine(`Running ${symbols.join(', ')} on ${venueName(exchange)}. Ctrl-C stops it.`);
    logLine(`Schedule "${schedule.cron}" in ${schedule.timezone}${next ? `, next at ${isoTime(next)}` : ''}.`);
    const resumed = await queue.resume();
    if (resumed > 0) logLine(`Taking up ${resumed} unfinished ${resumed === 1 ? 'run' : 'runs'}.`);
    await runScheduler(context, queue, signal, logLine);
  } finally {
    await listener?.close();
    await queue.settle();
  }
  const open = activeSymbols(await readAccount(context.store));
  const left = ` Still open: ${open.join(', ')}. Each stop stays where it is, and no target is taken until the next start.`;
  printResult(json, { stopped: true, open }, () => `Stopped.${open.length > 0 ? left : ''}`);
}

export async function run(options: CommonOptions): Promise<void> {
  const config = await loadConfig(options);
  checkModels(config.settings, config.secrets);
  const session = await openLiveSession(config, options.dataDir);
  let lock: Closable | null = null;
  try {
    lock = await tryToLock(runLockFile(options.dataDir));
    if (!lock) throw new InputError(`\`tribunal run\` is already running on ${options.dataDir}. Stop it first.`);
    await refuseHarmfulChange(session.table, config.settings, REMEDY);
    await checkSymbols(session);
    await serve({ ...session, notifier: logged(session.notifier) }, config, options.json);
  } finally {
    await session.close();
    await lock?.close();
  }
}
