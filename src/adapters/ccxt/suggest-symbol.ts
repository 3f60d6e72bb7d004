import { closest } from 'fastest-levenshtein';
import { splitSymbol } from '../../domain/market/instrument.js';

/** Venues list a cheap coin by the thousand or the million: 1000PEPE, 1MBABYDOGE, SHIB1000, kPEPE. */
const MULTIPLIER = /^(10{2,}|1[KMB](?=[A-Z]{3})|k)|10{2,}$/;

function coinOf(symbol: string): string {
  const { base, quote } = splitSymbol(symbol);
  return `${base.replace(MULTIPLIER, '')}/${quote}`;
}

/** A question that names the listed symbol most likely meant: the same coin in another unit, or else the nearest name. */
export function suggestSymbol(symbol: string, listed: string[]): string {
  const sameCoin = listed.find((other) => coinOf(other) === coinOf(symbol));
  return sameCoin
    ? `Did you mean ${sameCoin}? It is the same coin, priced by another unit.`
    : `Did you mean ${closest(symbol, listed)}?`;
}
