import { splitSymbol } from '../market/instrument.js';
import type { Account } from './account.js';

/** Why the account cannot trade the symbol, or null. Profit in one currency would be sized as if it were the other. */
export function currencyConflict({ currency, symbols }: Account, symbol: string): string | null {
  const { quote } = splitSymbol(symbol);
  // Until the first fill, an entry that is under way decides.
  const entering = currency === null && Object.values(symbols).find(({ order }) => order)?.order;
  const kept = entering ? splitSymbol(entering.symbol).quote : currency;
  if (kept === null || kept === quote) return null;
  return `This account's ledger is in ${kept}, and ${symbol} is in ${quote}. Trade it with another --data-dir, or on AWS under another aws.name.`;
}
