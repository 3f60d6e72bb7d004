import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import manifest from '../../../package.json' with { type: 'json' };
import { redact } from '../../adapters/ccxt/redact.js';
import { ReplyLog } from '../../adapters/ccxt/reply-log.js';
import { exchangeSecretNames } from '../../adapters/ccxt/source.js';
import { type Config, loadConfig } from '../../config/load-config.js';
import { activeSymbols } from '../../domain/account/health.js';
import { InputError, messageOf, TribunalError } from '../../domain/errors.js';
import { isoTime } from '../../domain/time.js';
import { venueName } from '../../domain/triggers/harmful-change.js';
import { runLockFile } from '../../local/data-folder.js';
import { tryToLock } from '../../local/folder-lock.js';
import { REHEARSAL_INSTALLATION } from '../../steps/rehearsal/rehearsal-orders.js';
import { type Rehearsal, rehearse, requireDemo } from '../../steps/rehearsal/rehearse.js';
import { readAccount } from '../../steps/trading/account-item.js';
import { createExchange } from '../../wiring/exchange.js';
import { type LocalAccount, openLocalAccount } from '../../wiring/local-account.js';
import { createMarket } from '../../wiring/market.js';
import { catchStop } from '../catch-stop.js';
import { printError, printProgress, printResult } from '../output.js';
import { parseSymbol } from '../parse-symbol.js';
import type { DoctorOptions } from './checks.js';
import { checkLine, rehearsalText } from './rehearsal-text.js';

/** Only its owner can read it, in case a venue has put something private where `redact` does not look. */
function saveReplies(
  { settings, secrets }: Config,
  file: string,
  outcome: object,
  { replies }: ReplyLog,
): string | null {
  const { id, market, mode } = settings.exchange;
  const hidden = exchangeSecretNames(settings.exchange).flatMap((name) => secrets[name]?.trim() || []);
  const document = {
    tribunal: manifest.version,
    node: process.version,
    exchange: { id, market, mode },
    ...outcome,
    replies,
  };
  try {
    writeFileSync(file, `${JSON.stringify(redact(document, hidden), null, 2)}\n`, { mode: 0o600, flag: 'wx' });
    return file;
  } catch (error) {
    printError(`The replies could not be saved: ${messageOf(error)}`);
    return null;
  }
}

async function perform(
  config: Config,
  { store, clock }: LocalAccount,
  symbol: string,
  options: DoctorOptions,
): Promise<void> {
  const { settings } = config;
  const market = createMarket(settings, clock);
  const exchange = createExchange({ ...config, store, clock, market });
  const log = new ReplyLog(symbol);
  const file = join(options.dataDir, `rehearsal-${isoTime(clock.now()).replace(/[-:.]/g, '')}.json`);

  const stop = new AbortController();
  catchStop(() => {
    printProgress('Cleaning up. Press Ctrl-C again to stop at once, which may leave an order or a position behind.');
    stop.abort(new TribunalError('The rehearsal was interrupted before its first order.'));
  });
  const cutShort = (): void => {
    printError(
      `The clean-up did not finish. On ${symbol}, cancel any order whose id starts with trb${REHEARSAL_INSTALLATION}, and sell what those orders bought.`,
    );
    saveReplies(config, file, { error: 'Stopped before the clean-up had finished.' }, log);
  };
  process.once('exit', cutShort);

  printProgress(`Rehearsing ${symbol} on ${venueName(settings.exchange)}…`);
  let rehearsal: Rehearsal;
  try {
    rehearsal = await rehearse({ settings, clock, market, exchange }, symbol, {
      signal: stop.signal,
      onCheck: (check) => printProgress(checkLine(check)),
      lockedCoins: () => log.lockedCoins(),
    }).finally(async () => {
      process.off('exit', cutShort);
      await log.close();
    });
  } catch (error) {
    const saved = !(error instanceof InputError) && saveReplies(config, file, { error: messageOf(error) }, log);
    throw saved
      ? new TribunalError(`${messageOf(error)}\nNo order was sent. The replies are in ${file}.`, { cause: error })
      : error;
  }
  const saved = saveReplies(config, file, rehearsal, log);
  printResult(options.json, { ...rehearsal, file: saved }, () => rehearsalText(rehearsal, saved));
  if (!rehearsal.ok || !saved) process.exitCode = 1;
}

export async function doctorRehearse(options: DoctorOptions): Promise<void> {
  if (options.aws || options.sendTest)
    throw new InputError('--rehearse runs alone, from this machine. Leave out --aws and --send-test.');
  const config = await loadConfig(options);
  requireDemo(config.settings);
  const symbol = parseSymbol(
    typeof options.rehearse === 'string' ? options.rehearse : (config.settings.symbols[0] as string),
  );
  const account = await openLocalAccount(config, options.dataDir);
  // `run` could enter the symbol meanwhile, and take the rehearsal's trades for the user's.
  const lock = await tryToLock(runLockFile(options.dataDir));
  try {
    if (!lock)
      throw new InputError(`\`tribunal run\` or another rehearsal is running on ${options.dataDir}. Stop it first.`);
    if (activeSymbols(await readAccount(account.store)).includes(symbol)) {
      throw new InputError(`Tribunal has a position or an order on ${symbol}. Name another symbol after --rehearse.`);
    }
    await perform(config, account, symbol, options);
  } finally {
    await account.close();
    await lock?.close();
  }
}
