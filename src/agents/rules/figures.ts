// A backtest words some 200,000 numbers, so these avoid Intl and, for ordinary sizes, toFixed.

export function oneDecimal(value: number): number {
  return Math.round(value * 10) / 10;
}

export function signed(value: number): string {
  return value > 0 ? `+${oneDecimal(value)}` : `${oneDecimal(value)}`;
}

/** A price, or a distance between prices, to about five figures. */
export function level(value: number): string {
  const size = Math.abs(value);
  if (size >= 1000) return `${Math.round(value)}`;
  if (size >= 10) return `${Math.round(value * 100) / 100}`;
  return size >= 0.1 ? `${Math.round(value * 10_000) / 10_000}` : value.toPrecision(4);
}

export function millions(usd: number): string {
  return `$${oneDecimal(Math.abs(usd) / 1e6)}M`;
}

/** How far `value` is from `base`, in percent. */
export function gapPct(value: number, base: number): number {
  return base === 0 ? 0 : 100 * (value / base - 1);
}
