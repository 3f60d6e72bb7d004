import type { Interval } from '../../backtest/bootstrap.js';
import { type Comparison, compareBacktests } from '../../backtest/comparison.js';
import { type Contender, methodsOf, withConfig, withModel, withProfile } from '../../backtest/contenders.js';
import { speakersOf } from '../../backtest/model-figures.js';
import { loadConfig } from '../../config/load-config.js';
import { usesModels } from '../../domain/models/choice.js';
import type { Settings } from '../../domain/settings/settings.js';
import type { Table } from '../../web/page-data.js';
import { modelTable, PERFORMANCE, performanceCells } from './backtest-tables.js';
import { count, fixed, percent } from './cells.js';
import { notReplayedText, present, symbolsTitle } from './present.js';
import { type ReplayOptions, readMarkets } from './read-markets.js';
import { runContenders } from './run-contenders.js';

interface CompareOptions extends ReplayOptions {
  models?: string[];
  profiles?: boolean;
  against?: string[];
}

async function contendersOf(
  configured: Settings,
  { models = [], profiles, against = [] }: CompareOptions,
): Promise<Contender[]> {
  const contenders = methodsOf(configured);
  const { settings } = contenders[0] as Contender;
  if (profiles || !usesModels(settings)) {
    contenders.push(withProfile(settings, settings.risk.profile === 'table' ? 'adaptive' : 'table'));
  }
  for (const model of new Set(models)) contenders.push(withModel(settings, model));
  for (const config of new Set(against)) {
    contenders.push(withConfig(settings, config, (await loadConfig({ config })).settings));
  }
  return contenders;
}

/** An interval from too little data is too narrow to show. */
function intervalCells({ estimate, low, high }: Interval, digits: number, shown: boolean): string[] {
  return [fixed(estimate, digits), shown ? `${fixed(low, digits)} to ${fixed(high, digits)}` : '-'];
}

function tablesOf({ contenders, buyAndHold, differences, method }: Comparison): Table[] {
  return [
    {
      title: 'After all costs',
      columns: ['', ...PERFORMANCE, 'Trades', 'Hold rate'],
      rows: [
        ...contenders.map(({ name, metrics }) => [
          name,
          ...performanceCells(metrics),
          count(metrics.trades),
          percent(metrics.holdRatePct),
        ]),
        ['buy and hold', ...performanceCells(buyAndHold), '', ''],
      ],
    },
    ...modelTable(contenders),
    {
      title: 'The full debate, less each other',
      columns: ['', 'Sharpe', 'Interval', 'Return a year, %', 'Interval'],
      rows: differences.map(({ against, sharpe, annualReturnPct, verdict }) => [
        against,
        ...intervalCells(sharpe, 2, verdict !== 'too_little_data'),
        ...intervalCells(annualReturnPct, 1, verdict !== 'too_little_data'),
      ]),
      note: `${method.intervalPct}% intervals, so that all ${differences.length} hold together at 95%. ${count(method.days)} days, resampled in blocks of ${method.blockDays}.`,
    },
  ];
}

export async function compare(symbols: string[], options: CompareOptions): Promise<void> {
  const markets = await readMarkets(symbols, options);
  const entrants = await runContenders(await contendersOf(markets.settings, options), markets, options);
  const comparison = compareBacktests(entrants, markets.histories);
  comparison.warnings.unshift(...markets.warnings);
  const { from, to, timeframe, warnings, differences, conclusion } = comparison;
  const speakers = speakersOf(markets.settings).join(', ') || 'rules (no model is configured)';
  await present(options, comparison, entrants[0].backtest, markets, {
    title: `Comparison on ${symbolsTitle(comparison.symbols)}`,
    subtitle: `${from.slice(0, 10)} to ${to.slice(0, 10)}, ${timeframe} candles, the full debate on ${speakers}`,
    warnings: [...warnings, notReplayedText(comparison.notReplayed)],
    tables: tablesOf(comparison),
    findings: [...differences.map(({ sentence }) => sentence), conclusion],
  });
}
