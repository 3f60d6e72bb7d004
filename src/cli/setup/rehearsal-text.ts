import type { RehearsalCheck } from '../../domain/rehearsal/assumptions.js';
import type { Rehearsal } from '../../steps/rehearsal/rehearse.js';
import { paint, plain } from '../output.js';

const OUTCOME_COLOURS = { held: 'green', failed: 'red', not_shown: 'dim' } as const;

export function checkLine({ name, status, detail }: RehearsalCheck): string {
  return `  ${status.padEnd(4)}  ${name.padEnd(14)}  ${plain(detail)}`;
}

/** The checks were printed as they ended, so only those that did not pass are repeated. */
export function rehearsalText({ ok, symbol, checks, assumptions, left }: Rehearsal, file: string | null): string {
  const section = (title: string, lines: string[]): string[] =>
    lines.length > 0 ? ['', paint('bold', title), ...lines] : [];
  const outcomes = assumptions.map(
    ({ text, status, detail }) =>
      `  ${paint(OUTCOME_COLOURS[status], status.replace('_', ' ').padEnd(9))}  ${text}. ${paint('dim', `(${plain(detail)})`)}`,
  );
  return [
    ...section('Assumptions', outcomes),
    ...section('Did not pass', checks.filter(({ status }) => status !== 'ok').map(checkLine)),
    ...section(
      'Left on the demo account',
      left.map((line) => `  ${paint('red', line)}`),
    ),
    '',
    `The rehearsal on ${symbol} ${ok ? 'passed' : 'did not pass'}.`,
    ...(file ? [`The replies are in ${file}, without keys, account ids or addresses. Attach it to a bug report.`] : []),
  ].join('\n');
}
