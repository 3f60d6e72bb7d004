import { parse as parseEnv } from 'dotenv';
import { InputError } from '../../domain/errors.js';

const HEADER = "# Tribunal's secrets. Keep this file out of version control. The environment overrides it.\n";

function assignment(name: string, value: string): string {
  const line = ['', "'", '"', '`']
    .map((quote) => `${name}=${quote}${value}${quote}`)
    .find((candidate) => parseEnv(candidate)[name] === value);
  if (line === undefined || /\p{Cc}/u.test(value)) {
    throw new InputError(`${name} holds characters that .env cannot. Set it in the environment instead.`);
  }
  return line;
}

/** Adds what the file lacks, with a blank for a value still to come. A value that is there is never changed. */
export function envText(existing: string | undefined, values: Record<string, string>): string {
  let text = existing ?? HEADER;
  const present = parseEnv(text);
  for (const [name, value] of Object.entries(values)) {
    if (present[name] || (name in present && !value)) continue;
    const line = assignment(name, value);
    const blank = new RegExp(`^${name}=$`, 'm');
    text = blank.test(text) ? text.replace(blank, () => line) : `${text.replace(/(?<=[^\n])$/, '\n')}${line}\n`;
  }
  return text;
}
