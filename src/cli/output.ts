import { stripVTControlCharacters, styleText } from 'node:util';

type Style = Parameters<typeof styleText>[0];

export function paint(style: Style, text: string): string {
  return process.stdout.isTTY && process.stdout.hasColors() ? styleText(style, text) : text;
}

/** Text from a model, a feed or a file, made safe to print: one line, with no escape or direction codes. */
export function plain(text: string): string {
  return stripVTControlCharacters(text).replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069]+/gu, ' ');
}

/** A command's result, on standard output: one JSON document or text for people. */
export function printResult(json: boolean | undefined, document: unknown, text: () => string): void {
  process.stdout.write(`${json ? JSON.stringify(document, null, 2) : text()}\n`);
}

export function printProgress(line: string): void {
  process.stderr.write(`${line}\n`);
}

export function printError(message: string): void {
  printProgress(`error: ${message.split('\n').map(plain).join('\n')}`);
}
