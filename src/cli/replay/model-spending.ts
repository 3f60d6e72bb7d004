import { join } from 'node:path';
import type { Contender } from '../../backtest/contenders.js';
import { likelyRuns } from '../../backtest/likely-runs.js';
import { ReplayModels } from '../../backtest/replay-models.js';
import { InputError } from '../../domain/errors.js';
import { checkModels } from '../../domain/models/check-models.js';
import { estimateDecision } from '../../domain/models/cost.js';
import { catchStop } from '../catch-stop.js';
import { confirmed } from '../confirm.js';
import { printProgress } from '../output.js';
import { count, usd } from './cells.js';
import { clearProgress } from './progress-bar.js';
import type { Markets, ReplayOptions } from './read-markets.js';

/** Tells what the replays are likely to cost and, on a terminal, asks before anything is paid for. */
export async function openModels(
  { settings, secrets, histories, bounds }: Markets,
  contenders: readonly Contender[],
  options: ReplayOptions,
): Promise<ReplayModels> {
  for (const contender of contenders) checkModels(contender.settings, secrets);
  const { atWindows, between } = await likelyRuns({ settings, histories, bounds });
  const decisionsEach = atWindows + between;
  let calls = 0;
  let costUsd = 0;
  for (const contender of contenders) {
    const estimate = estimateDecision(contender.settings);
    calls += decisionsEach * estimate.calls;
    costUsd += decisionsEach * estimate.costUsd;
  }
  const budgetUsd = options.budget ?? settings.llm.budget.dayUsd;
  printProgress(
    `Cost estimate: about ${usd(costUsd)} for ${count(calls)} model calls in ${count(decisionsEach * contenders.length)} decisions. Of those, ${count(between * contenders.length)} are for price moves and reviews between the windows, if the judge asks for a review after each ${settings.timeframe} candle. Skipped decisions, absent analysts and cached replies cost nothing.`,
  );
  printProgress(
    `Budget: ${usd(budgetUsd)} (--budget).${costUsd > budgetUsd ? ' The run stops when that is spent, and resumes from its cache when run again.' : ''}`,
  );
  if (!options.yes && !(await confirmed('Go on?', true))) {
    throw new InputError('Stopped before any model call.');
  }
  return new ReplayModels({
    secrets,
    budgetUsd,
    masked: options.mask ?? false,
    cacheFolder: join(options.dataDir, 'reply-cache'),
  });
}

/** Ctrl-C waits for the replies under way, and the replay then ends with the replayModels's own message. */
export async function keepingReplies<T>(replayModels: ReplayModels, replay: () => Promise<T>): Promise<T> {
  const release = catchStop(() => {
    clearProgress();
    printProgress('Waiting for the replies under way, to keep them. Press Ctrl-C again to stop at once.');
    replayModels.interrupt();
  });
  try {
    return await replay();
  } finally {
    release();
  }
}

export function spendingLine({ paidUsd, newCalls, cachedCalls }: ReplayModels): string {
  return `Paid ${usd(paidUsd)} for ${count(newCalls)} new replies; ${count(cachedCalls)} came from the cache.`;
}
