import { splitSymbol } from '../market/instrument.js';

type Fields = Record<string, unknown>;

interface Format1Symbol extends Fields {
  claim: (Fields & { entry: Fields | null }) | null;
  cooldownUntil: number;
}

interface Format1 extends Fields {
  positions: Record<string, Fields>;
  books: Record<string, Format1Symbol>;
}

function mapValues<T>(items: Record<string, T>, change: (item: T) => Fields): Record<string, Fields> {
  return Object.fromEntries(Object.entries(items).map(([symbol, item]) => [symbol, change(item)]));
}

/** Format 1 named no currency. It is that of an open position, or else of the trade that closed last. */
function currencyOf({ positions, books }: Format1): string | null {
  const traded = Object.entries(books).filter(([, { cooldownUntil }]) => cooldownUntil > 0);
  const symbol = Object.keys(positions)[0] ?? traded.sort(([, a], [, b]) => b.cooldownUntil - a.cooldownUntil)[0]?.[0];
  return symbol === undefined ? null : splitSymbol(symbol).quote;
}

const AUDITS: Record<string, string> = { none: 'none', wanted: 'holding', needed: 'full' };

function positionFromFormat1({ shortSince, audit, ...position }: Fields): Fields {
  const renamed = { missingSince: shortSince, audit: AUDITS[String(audit)] };
  return { ...position, ...renamed, claimedAt: position.openedAt, accountId: null };
}

function symbolFromFormat1({ claim, ...state }: Format1Symbol): Fields {
  const entry = claim?.entry ? { ...claim.entry, accountId: null } : null;
  const order = claim && { ...claim, handSetId: null, amendment: null, entry };
  return { ...state, order, replaced: null, unreachable: null };
}

export function accountFromFormat1(stored: unknown): unknown {
  const { positions, books, ...account } = stored as Format1;
  return {
    ...account,
    currency: currencyOf(stored as Format1),
    positions: mapValues(positions, positionFromFormat1),
    symbols: mapValues(books, symbolFromFormat1),
  };
}
