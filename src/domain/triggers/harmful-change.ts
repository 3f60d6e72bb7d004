import type { Account } from '../account/account.js';
import { activeSymbols } from '../account/health.js';
import type { Settings } from '../settings/settings.js';

/** The settings that tell one account from another. */
export type Venue = Pick<Settings['exchange'], 'id' | 'market' | 'mode'>;

export function venueName({ id, market, mode }: Venue): string {
  return `${id} ${market} ${mode}`;
}

/** The symbols that nobody would look after under `next`. Null stands for shutting down. */
export function abandoned(venue: Venue, symbols: readonly string[], next: Settings | null): string[] {
  if (venue.mode === 'paper') return [];
  const kept = next && venueName(next.exchange) === venueName(venue) ? next.symbols : [];
  return symbols.filter((symbol) => !kept.includes(symbol));
}

/** Why the change must wait, or null when it harms nothing in this account. */
export function harmOf(venue: Venue, account: Account, next: Settings | null): string | null {
  const symbols = abandoned(venue, activeSymbols(account), next);
  if (symbols.length === 0) return null;
  const open = symbols.map(
    (symbol) => `${account.positions[symbol] ? 'a position' : 'an unresolved order'} in ${symbol}`,
  );
  const change = !next
    ? 'nothing would look after it'
    : venueName(next.exchange) === venueName(venue)
      ? 'the settings no longer list the symbol'
      : `the settings switch to ${venueName(next.exchange)}`;
  return `The ${venueName(venue)} account has ${open.join(' and ')}, and ${change}.`;
}
