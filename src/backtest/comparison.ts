import { round } from '../domain/market/window-facts.js';
import { isoTime } from '../domain/time.js';
import { blockDays, type Difference, differenceOf, RESAMPLES } from './bootstrap.js';
import { cutoffCaveat, dataCaveats, failureCaveat } from './caveats.js';
import { type ModelFigures, modelFiguresOf } from './model-figures.js';
import { notReplayed } from './not-replayed.js';
import { type Performance, performanceOf, returnsOf } from './performance.js';
import type { Histories } from './period.js';
import { type Metrics, metricsOf } from './result.js';
import type { Backtest } from './run-backtest.js';

/** The chance that any one of a comparison's claims is false. */
const ALPHA = 0.05;
/** Below these, a bootstrap has too little to resample, and its intervals come out too narrow. */
const LEAST_DAYS = 90;
const LEAST_TRADES = 10;

export interface Entrant {
  name: string;
  backtest: Backtest;
}

interface Finding extends Difference {
  against: string;
  /** The first contender's standing, by the interval of the Sharpe ratios' difference. */
  verdict: 'better' | 'worse' | 'could_be_luck' | 'same' | 'too_little_data';
  sentence: string;
}

/** A comparison as `--json` prints it. */
export interface Comparison {
  symbols: string[];
  from: string;
  to: string;
  timeframe: string;
  contenders: { name: string; metrics: Metrics; model: ModelFigures | null; failed: number }[];
  buyAndHold: Performance;
  /** The first contender less each of the others and buy and hold. */
  differences: Finding[];
  method: { days: number; blockDays: number; resamples: number; intervalPct: number };
  conclusion: string;
  warnings: string[];
  notReplayed: string[];
}

function signed(value: number): string {
  return `${value >= 0.005 ? '+' : ''}${round(value, 100).toFixed(2)}`;
}

/** A run that never traded has the Sharpe ratio of cash, whatever its model cost. */
function asTraded(returns: number[], trades: number): number[] {
  return trades > 0 ? returns : returns.map(() => 0);
}

function sentenceOf(verdict: Finding['verdict'], against: string, { sharpe }: Difference): string {
  const gap = `Sharpe ${signed(sharpe.estimate)} (${signed(sharpe.low)} to ${signed(sharpe.high)})`;
  const standing = {
    better: `${gap}. The full debate is ahead by more than luck would explain.`,
    worse: `${gap}. The full debate is behind by more than luck would explain.`,
    could_be_luck: `${gap}. The difference could be luck.`,
    same: 'the results are the same.',
    too_little_data: `Sharpe ${signed(sharpe.estimate)}. With under ${LEAST_DAYS} days or ${LEAST_TRADES} trades, any difference could be luck.`,
  };
  return `Against ${against}: ${standing[verdict]}`;
}

function conclusionOf(findings: readonly Finding[]): string {
  const named = (verdict: Finding['verdict']): string =>
    findings.flatMap((finding) => (finding.verdict === verdict ? [finding.against] : [])).join(', ');
  const claims = [named('better') && `beat ${named('better')}`, named('worse') && `lost to ${named('worse')}`];
  if (!claims.some(Boolean))
    return 'This data does not show that the full debate pays: every difference in Sharpe ratio could be luck.';
  const rest = findings.some(({ verdict }) => verdict !== 'better' && verdict !== 'worse');
  return `On this data the full debate ${claims.filter(Boolean).join(' and ')} by more than luck would explain.${rest ? ' Its other differences in Sharpe ratio could be luck.' : ''}`;
}

/** Each caveat once, after the names of those that it holds for. */
function entrantCaveats(entrants: readonly Entrant[]): string[] {
  const names = new Map<string, string[]>();
  for (const { name, backtest } of entrants) {
    for (const caveat of [
      ...cutoffCaveat(backtest.replay.settings, backtest.period),
      ...failureCaveat(backtest.tally),
    ]) {
      names.set(caveat, [...(names.get(caveat) ?? []), name]);
    }
  }
  return [...names].map(([caveat, all]) => `For ${all.join(', ')}: ${caveat}`);
}

/** Sets the first entrant against the others and buy and hold. The intervals are widened for their number (Bonferroni). */
export function compareBacktests(entrants: readonly Entrant[], histories: Histories): Comparison {
  const [{ backtest: main }, ...others] = entrants as [Entrant, ...Entrant[]];
  const { period, replay } = main;
  const ours = returnsOf(main.curve.points);
  const rivals = [
    ...others.map(({ name, backtest }) => ({ name, curve: backtest.curve, trades: backtest.trades.length })),
    { name: 'buy and hold', curve: main.buyAndHold, trades: Number.POSITIVE_INFINITY },
  ];
  const alpha = ALPHA / rivals.length;

  const differences = rivals.map(({ name, curve, trades }): Finding => {
    const theirs = returnsOf(curve.points);
    const difference = differenceOf(ours, theirs, alpha);
    if (main.trades.length === 0 || trades === 0) {
      difference.sharpe = differenceOf(asTraded(ours, main.trades.length), asTraded(theirs, trades), alpha).sharpe;
    }
    const { low, high } = difference.sharpe;
    let verdict: Finding['verdict'] = low > 0 ? 'better' : high < 0 ? 'worse' : 'could_be_luck';
    if (ours.length < LEAST_DAYS || main.trades.length < LEAST_TRADES || (trades > 0 && trades < LEAST_TRADES))
      verdict = 'too_little_data';
    if (theirs.every((value, day) => value === ours[day])) verdict = 'same';
    return { against: name, ...difference, verdict, sentence: sentenceOf(verdict, name, difference) };
  });

  return {
    symbols: replay.settings.symbols,
    from: isoTime(period.start),
    to: isoTime(period.end),
    timeframe: period.timeframe,
    contenders: entrants.map(({ name, backtest }) => ({
      name,
      metrics: metricsOf(backtest),
      model: modelFiguresOf(backtest),
      failed: backtest.tally.statuses.failed,
    })),
    buyAndHold: performanceOf(main.buyAndHold),
    differences,
    method: {
      days: ours.length,
      blockDays: blockDays(ours.length),
      resamples: RESAMPLES,
      intervalPct: Math.round(10_000 * (1 - alpha)) / 100,
    },
    conclusion: conclusionOf(differences),
    warnings: [...entrantCaveats(entrants), ...dataCaveats(main, histories)],
    notReplayed: notReplayed(replay.settings, histories),
  };
}
