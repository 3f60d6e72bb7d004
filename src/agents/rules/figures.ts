// A backtest words some 200,000 numbers. Printing a whole number is several times quicker than printing a fraction.

/** Rounded to `scale`, a power of ten, with no trailing `.0`. */
function decimals(value: number, scale: number): string {
  const units = Math.round(Math.abs(value) * scale);
  const fraction = units % scale;
  const whole = `${value < 0 && units > 0 ? '-' : ''}${(units - fraction) / scale}`;
  if (fraction === 0) return whole;
  return `${whole}.${fraction * 10 >= scale ? fraction : `${scale + fraction}`.slice(1)}`;
}

export function oneDecimal(value: number): string {
  return decimals(value, 10);
}

export function signed(value: number): string {
  return value > 0 ? `+${oneDecimal(value)}` : oneDecimal(value);
}

/** A price, or a distance between prices, to four figures or more. */
export function level(value: number): string {
  const size = Math.abs(value);
  if (size >= 0.1 || size === 0) return decimals(value, size >= 1000 ? 1 : size >= 10 ? 100 : 10_000);
  return value.toFixed(Math.min(20, 3 - Math.floor(Math.log10(size))));
}

export function millions(usd: number): string {
  return `$${oneDecimal(Math.abs(usd) / 1e6)}M`;
}

/** How far `value` is from `base`, in percent. */
export function gapPct(value: number, base: number): number {
  return base === 0 ? 0 : 100 * (value / base - 1);
}
