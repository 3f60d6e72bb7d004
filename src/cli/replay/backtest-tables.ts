import type { TradeTotals } from '../../backtest/breakdowns.js';
import type { ModelFigures } from '../../backtest/model-figures.js';
import type { Performance } from '../../backtest/performance.js';
import type { BacktestResult } from '../../backtest/result.js';
import type { Figure, Table } from '../../web/page-data.js';
import { change, count, fixed, money, percent, usd } from './cells.js';

const MONTHS = ['Jan', 'Feb', 'Mar', 'Apr', 'May', 'Jun', 'Jul', 'Aug', 'Sep', 'Oct', 'Nov', 'Dec'];
const TOTALS = ['Trades', 'Won', 'Profit factor', 'Mean R', 'Profit'];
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
  return [count(trades), percent(winRatePct), fixed(profitFactor), fixed(meanR), money(pnl)];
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

/** A row a year, so that years of months fit on a screen. */
function monthTable({ byMonth }: BacktestResult): Table {
  const compounded = (returns: number[]): string =>
    change(100 * (returns.reduce((all, one) => all * (1 + one / 100), 1) - 1));
  const rows = [...new Set(byMonth.map(({ month }) => month.slice(0, 4)))].map((year) => {
    const months = byMonth.filter(({ month }) => month.startsWith(year));
    const cells = MONTHS.map(() => '');
    for (const { month, returnPct, beforeCutoff } of months) {
      cells[Number(month.slice(5)) - 1] = `${fixed(returnPct, 1)}${beforeCutoff ? '*' : ''}`;
    }
    return [
      year,
      ...cells,
      compounded(months.map((each) => each.returnPct)),
      compounded(months.map((each) => each.buyAndHoldPct)),
    ];
  });
  const marked = byMonth.some(({ beforeCutoff }) => beforeCutoff);
  return {
    title: 'By month, %',
    columns: ['', ...MONTHS, 'Year', 'Buy and hold'],
    rows,
    ...(marked && { note: "* Starts before the model's training cutoff." }),
  };
}

export function backtestTables(result: BacktestResult): Table[] {
  const { metrics, ledger, decisions, afterCutoff, byRegime } = result;
  const holds = Object.entries(decisions.holds).map(([code, times]) => [code, count(times)]);
  const tables: (Table | false | null)[] = [
    {
      ...besideHold('After costs', result),
      note: `Equity ${money(ledger.capital)} to ${money(ledger.finalEquity)}. Fees ${money(ledger.fees)}, funding received ${money(ledger.funding)}, model cost ${money(ledger.modelCost)}.`,
    },
    afterCutoff && besideHold(`After the training cutoff, from ${afterCutoff.from.slice(0, 10)}`, afterCutoff),
    {
      title: 'Trading',
      columns: ['', 'Decisions', ...TOTALS, 'Hold rate', 'In market'],
      rows: [
        [
          'All',
          count(decisions.total),
          ...totalsCells({ ...metrics, pnl: ledger.pnl }),
          percent(metrics.holdRatePct),
          percent(metrics.timeInMarketPct),
        ],
      ],
    },
    ...modelTable([{ name: result.speakers.join(', '), model: result.model }]),
    result.symbols.length > 1 && totalsTable('By symbol', result.bySymbol),
    {
      title: 'By regime at entry',
      columns: ['', 'Decisions', ...TOTALS],
      rows: Object.entries(byRegime).map(([name, totals]) => [name, count(totals.decisions), ...totalsCells(totals)]),
    },
    totalsTable('By exit reason', result.byExitReason),
    { title: 'Why it held', columns: ['', 'Decisions'], rows: holds },
    monthTable(result),
  ];
  return tables.filter((table): table is Table => Boolean(table && table.rows.length > 0));
}
