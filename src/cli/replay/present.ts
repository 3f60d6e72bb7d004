import { performanceOf } from '../../backtest/performance.js';
import { dailyEquity, metricsOf } from '../../backtest/result.js';
import type { Backtest } from '../../backtest/run-backtest.js';
import type { Table } from '../../web/page-data.js';
import { paint, plain, printProgress, printResult } from '../output.js';
import { tableLines } from '../table.js';
import { figuresOf } from './backtest-tables.js';
import type { Markets, ReplayOptions } from './read-markets.js';

/** What the terminal and the report both show. */
interface Page {
  title: string;
  subtitle: string;
  warnings: string[];
  tables: Table[];
  findings?: string[];
}

function pageText({ title, subtitle, warnings, tables, findings = [] }: Page): string {
  const blocks = [
    [paint('bold', plain(title)), plain(subtitle)],
    warnings.map((warning) => paint('yellow', `! ${plain(warning)}`)),
    ...tables.map((table) => [
      paint('bold', table.title),
      ...tableLines(table.columns, table.rows).map((line) => `  ${line}`),
      ...(table.note ? [paint('dim', `  ${plain(table.note)}`)] : []),
    ]),
    findings.map(plain),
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
  printResult(options.json, document, () => pageText(page));
  if (!options.report) return;
  const { writeReport } = await import('../../web/report.js');
  await writeReport(options.report, {
    ...page,
    core: shown.replay,
    markets: markets.histories,
    figures: figuresOf(metricsOf(shown), performanceOf(shown.buyAndHold)),
    equity: dailyEquity(shown),
  });
  printProgress(`Wrote ${plain(options.report)}.`);
}
