import { setFlagsFromString } from 'node:v8';
import type { Entrant } from '../../backtest/comparison.js';
import type { Contender } from '../../backtest/contenders.js';
import { type Backtest, type BacktestPlan, prepareBacktest } from '../../backtest/run-backtest.js';
import { usesModels } from '../../domain/models/choice.js';
import type { Decision } from '../../domain/records/decision.js';
import { checkReportFile } from '../../web/report-file.js';
import { printProgress } from '../output.js';
import { clearProgress, progressBar } from './progress-bar.js';
import type { Markets, ReplayOptions } from './read-markets.js';

/** Replays each contender in turn, under one progress bar and one budget. A report shows the first one's debates. */
export async function runContenders(
  contenders: readonly Contender[],
  markets: Markets,
  options: ReplayOptions,
): Promise<[Entrant, ...Entrant[]]> {
  if (options.report !== undefined) await checkReportFile(options.report);
  const { histories, bounds } = markets;
  const prepared = contenders.map(({ name, settings, recast }, index) => {
    const plan: BacktestPlan = {
      settings,
      histories,
      bounds,
      recast,
      keepRecords: index === 0 && Boolean(options.report),
    };
    return { name, onModels: usesModels(settings), ...prepareBacktest(plan) };
  });
  const decisionsEach = prepared[0]?.decisions ?? 0;
  const spending = prepared.some(({ onModels }) => onModels) ? await import('./model-spending.js') : null;
  const replayModels = await spending?.openModels(markets, contenders, options);

  // A replay has hundreds of hot functions. With less inlining, V8 finishes optimising them while that still helps.
  setFlagsFromString('--max-inlined-bytecode-size-cumulative=100');
  // A report's dropped debates are old garbage, which V8 would let grow to three times what is live.
  setFlagsFromString('--heap-growing-percent=30');
  const advance = progressBar(decisionsEach * contenders.length);
  const onDecision = ({ trigger }: Decision): void => {
    if (trigger === 'schedule') advance();
  };
  const entrants: Entrant[] = [];
  try {
    for (const { name, onModels, run } of prepared) {
      const replay = (): Promise<Backtest> => run({ replayModels, onDecision });
      // A replay on rules never yields to a signal handler, and has nothing to lose.
      const backtest = await (onModels && spending && replayModels
        ? spending.keepingReplies(replayModels, replay)
        : replay());
      entrants.push({ name, backtest });
    }
  } finally {
    clearProgress();
    if (spending && replayModels) printProgress(spending.spendingLine(replayModels));
  }
  return entrants as [Entrant, ...Entrant[]];
}
