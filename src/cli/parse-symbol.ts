import { InputError } from '../domain/errors.js';
import { symbolSchema } from '../domain/settings/settings.js';

export function parseSymbol(text: string): string {
  const parsed = symbolSchema.safeParse(text);
  if (!parsed.success) throw new InputError(`"${text}" is not a symbol. Write it BASE/QUOTE, such as BTC/USDT.`);
  return parsed.data;
}
