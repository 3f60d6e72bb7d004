import { isoTime } from '../../domain/time.js';

export const NONE = '–';

const formats = new Map<number, Intl.NumberFormat>();

export function fixed(value: number | string, digits = 0): string {
  const format =
    formats.get(digits) ??
    new Intl.NumberFormat('en', {
      minimumFractionDigits: digits,
      maximumFractionDigits: digits,
      signDisplay: 'negative',
    });
  formats.set(digits, format);
  return format.format(Number(value)).replace('-', '−');
}

export function signed(value: number | string, digits = 2): string {
  const text = fixed(value, digits);
  return Number(value) > 0 && /[1-9]/.test(text) ? `+${text}` : text;
}

export function percent(value: number | null, digits = 0): string {
  return value === null ? NONE : `${fixed(value, digits)}%`;
}

/** Enough decimals for five significant digits, and at least two. */
export function priceDigits(value: number): number {
  return value > 0 ? Math.min(16, Math.max(2, 4 - Math.floor(Math.log10(value)))) : 2;
}

export function price(value: number | string | null): string {
  return value === null ? NONE : fixed(value, priceDigits(Number(value)));
}

const exact = new Intl.NumberFormat('en', { maximumSignificantDigits: 8 });
const compact = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 5 });

/** A fact or a quantity, whose scale is not known beforehand. */
export function amount(value: number | string): string {
  return (Math.abs(Number(value)) >= 1e7 ? compact : exact).format(Number(value)).replace('-', '−');
}

export function dollars(value: number | string): string {
  const number = Number(value);
  return `$${fixed(number, number > 0 && number < 1 ? 4 : 2)}`;
}

export function dateTime(time: number): string {
  return isoTime(time).slice(0, 16).replace('T', ' ');
}

/** `reward_risk` or `TRENDING` as "Reward risk" or "Trending". */
export function words(code: string): string {
  return code.charAt(0).toUpperCase() + code.slice(1).toLowerCase().replaceAll('_', ' ');
}

export function counted(count: number, noun: string): string {
  return `${fixed(count)} ${noun}${count === 1 ? '' : 's'}`;
}
