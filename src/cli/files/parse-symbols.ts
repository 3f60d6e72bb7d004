import { InputError } from '../../domain/errors.js';
import { listed } from '../../domain/listed.js';
import { splitSymbol } from '../../domain/market/instrument.js';
import { symbolSchema } from '../../domain/settings/settings.js';

/** Symbols as they were typed, which must fit one ledger. A list with commas counts as its items. */
export function parseSymbols(typed: readonly string[]): string[] {
  const symbols = typed
    .flatMap((text) => text.split(',').filter(Boolean))
    .map((text) => {
      const { data, error } = symbolSchema.safeParse(text);
      if (!data) throw new InputError(`The symbol "${text}" ${error?.issues[0]?.message}.`);
      return data;
    });
  const quotes = new Set(symbols.map((symbol) => splitSymbol(symbol).quote));
  if (quotes.size > 1) {
    throw new InputError(
      `The symbols must share one quote currency, because they share one ledger. These have ${listed([...quotes])}.`,
    );
  }
  return symbols;
}
