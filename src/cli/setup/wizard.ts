import { cancel, confirm, intro, isCancel, password, select, text } from '@clack/prompts';
import { InputError } from '../../domain/errors.js';
import type { Ask } from './collect-answers.js';

async function answered<T>(prompt: Promise<T>): Promise<Exclude<T, symbol>> {
  const answer = await prompt;
  if (!isCancel(answer)) return answer as Exclude<T, symbol>;
  cancel();
  throw new InputError('Cancelled. Nothing was written.');
}

export function begin(): void {
  intro('tribunal init');
}

export const ask: Ask = ({ message, choices, hints, fallback, example }, check) =>
  answered(
    choices
      ? select({ message, options: choices.map((value) => ({ value, hint: hints?.[value] })), initialValue: fallback })
      : text({
          message: example ? `${message} (such as ${example})` : message,
          placeholder: fallback,
          defaultValue: fallback,
          validate: (typed) => check(typed || (fallback ?? '')),
        }),
  );

export async function askSecret(name: string): Promise<string> {
  return ((await answered(password({ message: `${name} (Enter to fill it in later)` }))) ?? '').trim();
}

export function askToReplace(file: string): Promise<boolean> {
  return answered(confirm({ message: `${file} exists. Replace it?`, initialValue: false }));
}
