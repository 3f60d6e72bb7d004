import { activeSymbols } from '../../domain/account/health.js';
import { price, signed } from '../../domain/chat/format.js';
import { InputError, TribunalError } from '../../domain/errors.js';
import { splitSymbol } from '../../domain/market/instrument.js';
import { venueName } from '../../domain/triggers/harmful-change.js';
import type { Core } from '../../steps/context.js';
import { readAccount } from '../../steps/trading/account-item.js';
import type { CloseReport, CloseRequest } from '../../steps/trading/close-positions.js';
import { tradeJson } from '../../steps/trading/status.js';
import type { AccountOptions } from '../options.js';
import { printResult } from '../output.js';
import { finishDespiteStop } from '../uninterrupted.js';
import { openElsewhere, operate } from './operated-account.js';

/** A mistyped symbol is an error, because "nothing to close" would read as being flat. */
async function chooseSymbol({ store, settings }: Core, given: string | undefined): Promise<string> {
  const open = activeSymbols(await readAccount(store));
  const holding = open.length > 0 ? `Open: ${open.join(', ')}.` : 'No position is open.';
  if (given === undefined) {
    if (open.length > 1) throw new InputError(`Name the symbol to close, or give --all. ${holding}`);
    return open[0] ?? (settings.symbols[0] as string);
  }
  const symbol = given.trim().toUpperCase();
  if (open.includes(symbol) || settings.symbols.includes(symbol)) return symbol;
  throw new InputError(`${given} is neither open nor configured. Write it as BASE/QUOTE. ${holding}`);
}

function reportText({ paused, results }: CloseReport, { settings }: Core): string {
  const lines = results.flatMap(({ symbol, trade, error }) => {
    if (!trade) return error ? [`${symbol} is NOT closed.`] : [];
    const { side, quantity, exitPrice, exitReason, pnl } = trade;
    const how = exitReason === 'close' ? 'closed' : `had already ended (${exitReason.replace('_', ' ')})`;
    return `${symbol}: the ${side} of ${quantity} ${how} at ${price(exitPrice)}, for ${signed(pnl)} ${splitSymbol(symbol).quote} after costs.`;
  });
  if (lines.length === 0) lines.push(`Nothing to close on the ${venueName(settings.exchange)} account.`);
  if (paused) lines.push('Entries are paused until `tribunal resume`.');
  return lines.join('\n');
}

export async function close(symbol: string | undefined, options: AccountOptions & { all?: boolean }): Promise<void> {
  if (symbol !== undefined && options.all) throw new InputError('Give a symbol or --all, not both.');
  await operate(options, async (account) => {
    const request: CloseRequest = options.all ? { all: true } : { symbol: await chooseSymbol(account, symbol) };
    finishDespiteStop();
    const report = await account.closePositions(request);
    const results = report.results.map((result) => ({ ...result, trade: result.trade && tradeJson(result.trade) }));
    printResult(options.json, { account: account.accountKey, paused: report.paused, results }, () =>
      reportText(report, account),
    );
    const failures = results.flatMap(({ symbol, error }) => (error ? `${symbol}: ${error}` : []));
    if (options.all || !results.some(({ trade }) => trade)) failures.push(...(await openElsewhere(account)));
    if (failures.length > 0) throw new TribunalError(failures.join('\n'));
  });
}
