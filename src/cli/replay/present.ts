import { performanceOf } from '../../backtest/performance.js';
import { MOST_HOLDS_KEPT } from '../../backtest/report-store.js';
import { dailyEquity, metricsOf } from '../../backtest/result.js';
import type { Backtest } from '../../backtest/run-backtest.js';
import type { Scoreboard } from '../../domain/scoring/scoreboard.js';
import type { Table } from '../../web/page-data.js';
import { scoreboardText } from '../dashboard/scoreboard-text.js';
import { paint, plain, printProgress, printResult } from '../output.js';
import { tableLines } from '../table.js';
import { figuresOf } from './backtest-tables.js';
import { count } from './cells.js';
import type { Markets, ReplayOptions } from './read-markets.js';

/** What the terminal and the report both show. */
interface Page {
  title: string;
  subtitle: string;
  warnings: string[];
  tables: Table[];
  findings?: string[];
  /** For the terminal alone: the report draws its own. */
  scoreboard?: Scoreboard;
}

const OLD_HOLDS = `Of the debates that ended in a hold, only the newest ${count(MOST_HOLDS_KEPT)} were kept.`;

export function notReplayedText(items: readonly string[]): string {
  return `Not replayed: ${items.join('; ')}.`;
}

export function symbolsTitle(symbols: readonly string[]): string {
  return symbols.length > 5 ? `${symbols.length} symbols` : symbols.join(', ');
}

type Wrap = (text: string) => string;

/** Only a terminal gets wrapped lines, and the wrapping is slow to load. */
async function wrapper({ isTTY, columns }: NodeJS.WriteStream): Promise<Wrap> {
  if (!isTTY || !columns) return (text) => text;
  const { default: wrapAnsi } = await import('wrap-ansi');
  return (text) => wrapAnsi(text, Math.min(columns, 120) - 2).replaceAll('\n', '\n  ');
}

/** The findings come last, where they are still on the screen when the tables have scrolled by. */
function pageText({ title, subtitle, warnings, tables, findings = [], scoreboard }: Page, wrap: Wrap): string {
  const item = (mark: string, text: string): string => mark + wrap(plain(text));
  const blocks = [
    [paint('bold', plain(title)), plain(subtitle)],
    warnings.map((warning) => paint('yellow', item('! ', warning))),
    ...tables.map((table) => [
      paint('bold', table.title),
      ...tableLines(table.columns, table.rows).map((line) => `  ${line}`),
      ...(table.note ? [paint('dim', item('  ', table.note))] : []),
    ]),
    scoreboard ? [scoreboardText(scoreboard)] : [],
    findings.length > 0 ? [paint('bold', 'Findings'), ...findings.map((finding) => item('- ', finding))] : [],
  ];
  return blocks
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join('\n'))
    .join('\n\n');
}

/** The result is printed first, so that a report that cannot be written does not cost the run. */
export async function present(
  options: ReplayOptions,
  document: unknown,
  shown: Backtest,
  markets: Markets,
  page: Page,
): Promise<void> {
  const wrap = await wrapper(process.stdout);
  printResult(options.json, document, () => pageText(page, wrap));
  if (!options.report) return;
  const { writeReport } = await import('../../web/report.js');
  await writeReport(options.report, {
    ...page,
    warnings: shown.tally.held > MOST_HOLDS_KEPT ? [...page.warnings, OLD_HOLDS] : page.warnings,
    core: shown.replay,
    markets: markets.histories,
    figures: figuresOf(metricsOf(shown), performanceOf(shown.buyAndHold)),
    scoreboard: shown.scoreboard,
    equity: dailyEquity(shown),
  });
  printProgress(`Wrote ${plain(options.report)}.`);
}
