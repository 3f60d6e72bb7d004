import type { TradeTotals } from '../../backtest/breakdowns.js';
import type { ModelFigures } from '../../backtest/model-figures.js';
import type { Performance } from '../../backtest/performance.js';
import type { BacktestResult } from '../../backtest/result.js';
import type { Figure, Table } from '../../web/page-data.js';
import { change, count, fixed, money, percent, usd } from './cells.js';

const MONTHS = ['Jan', 'Feb', 'Mar', 'Apr', 'May', 'Jun', 'Jul', 'Aug', 'Sep', 'Oct', 'Nov', 'Dec'];
/** A phone shows only the first few columns. */
const TOTALS = ['Profit', 'Trades', 'Won', 'Profit factor', 'Mean R'];
export const PERFORMANCE = ['Return', 'CAGR', 'Sharpe', 'Sortino', 'Max drawdown'];

export function performanceCells({ returnPct, cagrPct, sharpe, sortino, maxDrawdownPct }: Performance): string[] {
  return [change(returnPct), change(cagrPct), fixed(sharpe), fixed(sortino), percent(maxDrawdownPct)];
}

export function figuresOf(ours: Performance, held: Performance): Figure[] {
  const [values, notes] = [performanceCells(ours), performanceCells(held)];
  return PERFORMANCE.map((label, index) => ({
    label,
    value: values[index] as string,
    note: `buy and hold ${notes[index]}`,
  }));
}

export function modelTable(entries: readonly { name: string; model: ModelFigures | null }[]): Table[] {
  const rows = entries.flatMap(({ name, model }) =>
    model
      ? [
          [
            name,
            count(model.calls),
            percent(model.unusablePct),
            percent(model.falseCitationPct),
            `${fixed(model.meanLatencyMs / 1000, 1)} s`,
            usd(model.costUsd),
            usd(model.monthlyCostUsd),
          ],
        ]
      : [],
  );
  const columns = ['', 'Calls', 'Unusable', 'False citations', 'Latency', 'Cost', 'A month'];
  return rows.length === 0 ? [] : [{ title: 'Models', columns, rows }];
}

function totalsCells({ trades, winRatePct, profitFactor, meanR, pnl }: TradeTotals): string[] {
  return [money(pnl), count(trades), percent(winRatePct), fixed(profitFactor), fixed(meanR)];
}

function decidedRow([name, totals]: [string, TradeTotals & { decisions: number }]): string[] {
  return [name, ...totalsCells(totals), count(totals.decisions)];
}

function totalsTable(title: string, groups: Record<string, TradeTotals>): Table {
  return {
    title,
    columns: ['', ...TOTALS],
    rows: Object.entries(groups).map(([name, totals]) => [name, ...totalsCells(totals)]),
  };
}

function besideHold(title: string, { metrics, buyAndHold }: Record<'metrics' | 'buyAndHold', Performance>): Table {
  const rows = [
    ['Tribunal', ...performanceCells(metrics)],
    ['Buy and hold', ...performanceCells(buyAndHold)],
  ];
  return { title, columns: ['', ...PERFORMANCE], rows };
}

function yearTable({ byYear }: BacktestResult): Table {
  return {
    title: 'By year',
    columns: ['', 'Return', 'Buy and hold', 'Sharpe', 'Max drawdown', 'Trades', 'Won'],
    rows: byYear.map(({ year, returnPct, buyAndHoldPct, sharpe, maxDrawdownPct, trades, winRatePct }) => [
      year,
      change(returnPct),
      change(buyAndHoldPct),
      fixed(sharpe),
      percent(maxDrawdownPct),
      count(trades),
      percent(winRatePct),
    ]),
  };
}

function symbolTable({ bySymbol }: BacktestResult): Table {
  return {
    title: 'By symbol',
    columns: ['', ...TOTALS, 'Decisions'],
    rows: Object.entries(bySymbol).map(decidedRow),
  };
}

/** A row a year, so that years of months fit on a screen. */
function monthTable({ byMonth, byYear }: BacktestResult): Table {
  const rows = byYear.map(({ year }) => {
    const months = byMonth.filter(({ month }) => month.startsWith(year));
    const cells = MONTHS.map(() => '');
    for (const { month, returnPct, beforeCutoff } of months) {
      cells[Number(month.slice(5)) - 1] = `${fixed(returnPct, 1)}${beforeCutoff ? '*' : ''}`;
    }
    return [year, ...cells];
  });
  const marked = byMonth.some(({ beforeCutoff }) => beforeCutoff);
  return {
    title: 'By month, %',
    columns: ['', ...MONTHS],
    rows,
    ...(marked && { note: "* Starts before the model's training cutoff." }),
  };
}

export function backtestTables(result: BacktestResult): Table[] {
  const { metrics, ledger, decisions, afterCutoff, byRegime } = result;
  const countRows = (counts: Record<string, number>): string[][] =>
    Object.entries(counts).map(([name, times]) => [name, count(times)]);
  const tables: (Table | false | null)[] = [
    {
      ...besideHold('After costs', result),
      note: `Equity ${money(ledger.capital)} to ${money(ledger.finalEquity)}. Fees ${money(ledger.fees)}, funding received ${money(ledger.funding)}, model cost ${money(ledger.modelCost)}.`,
    },
    afterCutoff && besideHold(`After the training cutoff, from ${afterCutoff.from.slice(0, 10)}`, afterCutoff),
    {
      title: 'Trading',
      columns: ['', ...TOTALS, 'Decisions', 'Hold rate'],
      rows: [
        [
          ...decidedRow(['All', { ...metrics, decisions: decisions.total, pnl: ledger.pnl }]),
          percent(metrics.holdRatePct),
        ],
      ],
      note: `In the market ${percent(metrics.timeInMarketPct)} of the time. Exposure was ${percent(metrics.meanExposurePct)} of equity on average, and ${percent(metrics.maxExposurePct)} at most.`,
    },
    ...modelTable([{ name: result.speakers.join(', '), model: result.model }]),
    yearTable(result),
    result.symbols.length > 1 && symbolTable(result),
    result.market === 'perpetual' && totalsTable('By side', result.bySide),
    totalsTable('By the limit that set the size', result.bySizeLimit),
    {
      title: 'By regime at entry',
      columns: ['', ...TOTALS, 'Decisions'],
      rows: Object.entries(byRegime).map(decidedRow),
    },
    totalsTable('By exit reason', result.byExitReason),
    { title: 'What started the decisions', columns: ['', 'Decisions'], rows: countRows(decisions.byTrigger) },
    { title: 'Why it held', columns: ['', 'Decisions'], rows: countRows(decisions.holds) },
    monthTable(result),
  ];
  return tables.filter((table): table is Table => Boolean(table && table.rows.length > 0));
}
