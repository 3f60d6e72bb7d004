import { grouped } from '../../backtest/grouped.js';

const NONE = '-';

export function count(value: number): string {
  return grouped(String(value));
}

export function fixed(value: number | null, digits = 2): string {
  return value === null ? NONE : value.toFixed(digits).replace(/^-(?=[0.]+$)/, '');
}

export function money(value: number | string): string {
  return grouped(fixed(Number(value)));
}

export function usd(value: number | string): string {
  const amount = Number(value);
  return `$${amount > 0 && amount < 0.01 ? amount.toPrecision(2) : money(amount)}`;
}

export function percent(value: number | null): string {
  return value === null ? NONE : `${grouped(fixed(value, 1))}%`;
}

export function change(value: number | null): string {
  return `${value !== null && value >= 0.05 ? '+' : ''}${percent(value)}`;
}
