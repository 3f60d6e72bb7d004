import { type Account, symbolState } from '../../domain/account/account.js';
import { activeSymbols } from '../../domain/account/health.js';
import { price, signed } from '../../domain/chat/format.js';
import { InputError, TribunalError } from '../../domain/errors.js';
import { splitSymbol } from '../../domain/market/instrument.js';
import type { Trade } from '../../domain/records/trade.js';
import { readAccount } from '../../steps/trading/account-item.js';
import { tradeJson } from '../../steps/trading/status.js';
import { confirmed } from '../confirm.js';
import type { AccountOptions } from '../options.js';
import { printResult } from '../output.js';
import { finishDespiteStop } from '../uninterrupted.js';
import { operate } from './operated-account.js';

function question(account: Account, symbol: string): string {
  const position = account.positions[symbol];
  const what = position
    ? `the ${position.side} of ${position.quantity} ${symbol} at its last price, ${price(position.mark)}`
    : `the ${symbol} entry order ${symbolState(account, symbol).order?.clientId}`;
  return `Write off ${what}? Tribunal will no longer watch or protect it.`;
}

function resultText(symbol: string, trade: Trade | null): string {
  const yours = `Whatever is left of it on the exchange, orders included, is yours to see to. If ${symbol} is delisted, take it out of \`symbols\`.`;
  if (!trade) return `The ${symbol} order is written off. ${yours}`;
  const { side, quantity, exitPrice, exitReason, pnl } = trade;
  const terms = `at ${price(exitPrice)}, for ${signed(pnl)} ${splitSymbol(symbol).quote} after costs`;
  return exitReason === 'written_off'
    ? `${symbol}: the ${side} of ${quantity} is written off ${terms}.\n${yours}`
    : `${symbol}: the exchange answered after all. The ${side} of ${quantity} ended (${exitReason.replace('_', ' ')}) ${terms}.`;
}

export async function forget(given: string, options: AccountOptions & { yes?: boolean }): Promise<void> {
  await operate(options, async (operated) => {
    const symbol = given.trim().toUpperCase();
    const account = await readAccount(operated.store);
    if (!account.positions[symbol] && !symbolState(account, symbol).order) {
      const open = activeSymbols(account).join(', ');
      throw new InputError(
        `${given} has no position or order to write off. ${open ? `Open: ${open}.` : 'Nothing is open.'}`,
      );
    }
    if (!options.yes && !(await confirmed(question(account, symbol), false))) {
      throw new InputError(`Nothing was written off. Confirm it in a terminal, or give --yes.`);
    }
    finishDespiteStop();
    const [{ trade = null, error = null } = {}] = (await operated.closePositions({ symbol, forget: true })).results;
    if (error) throw new TribunalError(`${symbol} is not written off. ${error}`);
    const document = { account: operated.accountKey, symbol, trade: trade && tradeJson(trade) };
    printResult(options.json, document, () => resultText(symbol, trade));
  });
}
