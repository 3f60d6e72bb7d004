import { type Decimal, toDecimal } from '../domain/decimal.js';
import { round } from '../domain/market/window-facts.js';
import type { ExitReason, Trade } from '../domain/records/trade.js';
import type { Scoreboard } from '../domain/scoring/scoreboard.js';
import { isoTime } from '../domain/time.js';
import { type BestTrades, bestOf, sumOf, type TradeTotals, totalsBy, totalsOf } from './breakdowns.js';
import { type Month, monthsOf, type Year, yearsOf } from './calendar.js';
import { cutoffCaveat, dataCaveats, runCaveats } from './caveats.js';
import { findingsOf } from './findings.js';
import { knowledgeEnd, type ModelFigures, modelFiguresOf, speakersOf } from './model-figures.js';
import { notReplayed } from './not-replayed.js';
import { type EquityPoint, type Performance, performanceOf } from './performance.js';
import { type Histories, leavesEarly, type Stay } from './period.js';
import type { Backtest } from './run-backtest.js';

export interface Metrics extends Performance, Omit<TradeTotals, 'pnl'> {
  /** The share of decisions that placed no order. A failed run is no hold and is left out. */
  holdRatePct: number;
  timeInMarketPct: number;
  /** The positions' value in percent of equity: its mean over the whole period, and its highest. */
  meanExposurePct: number;
  maxExposurePct: number;
  /** What an entry stood to lose at its first stop, in percent of equity. */
  meanRiskPct: number | null;
}

interface SymbolTotals extends TradeTotals {
  decisions: number;
  /** Its time in the basket. Both are null if it was never decided. */
  from: string | null;
  to: string | null;
}

type TradeLine = Omit<Trade, 'entryTime' | 'exitTime' | 'exitReason' | 'stops'> & {
  entryTime: string;
  exitTime: string;
  exitReason: ExitReason | 'end_of_data' | 'candles_ended';
};

/** A backtest as `--json` prints it. */
export interface BacktestResult {
  symbols: string[];
  from: string;
  to: string;
  timeframe: string;
  market: 'spot' | 'perpetual';
  profile: string;
  /** The models that spoke, or `rules`. */
  speakers: string[];
  metrics: Metrics;
  buyAndHold: Performance;
  /** The same figures for the part after the model's training cutoff, when that falls inside the period. */
  afterCutoff: { from: string; metrics: Performance; buyAndHold: Performance } | null;
  /** `finalEquity` = `capital` + `pnl` - `modelCost`. `pnl` is after fees, slippage and funding. */
  ledger: Record<'capital' | 'finalEquity' | 'pnl' | 'fees' | 'funding' | 'modelCost', Decimal>;
  decisions: {
    total: number;
    decided: number;
    skipped: number;
    failed: number;
    byTrigger: Record<string, number>;
    holds: Record<string, number>;
  };
  model: ModelFigures | null;
  warnings: string[];
  /** What a live run would have acted on, and this replay could not. */
  notReplayed: string[];
  findings: string[];
  bestTrades: BestTrades;
  /** When each closed. Live, it would have waited for `resume`. */
  drawdownLocks: string[];
  byRegime: Record<string, TradeTotals & { decisions: number }>;
  byExitReason: Record<string, TradeTotals>;
  bySymbol: Record<string, SymbolTotals>;
  bySide: Record<string, TradeTotals>;
  /** By the limit that set each entry's size. */
  bySizeLimit: Record<string, TradeTotals>;
  byYear: Year[];
  byMonth: Month[];
  /** Each agent's hit rate and Brier score, and what each gate saved or cost. */
  scoreboard: Scoreboard;
  trades: TradeLine[];
  /** Daily. */
  equity: { time: string; equity: number; buyAndHold: number }[];
}

export function metricsOf({ curve, trades, tally, period, exposed }: Backtest): Metrics {
  const { pnl: _, ...totals } = totalsOf(trades);
  const { decided, skipped } = tally.statuses;
  const risks = [...tally.entries.values()].map(({ riskPct }) => riskPct);
  return {
    ...performanceOf(curve, trades.length > 0),
    ...totals,
    holdRatePct: round((100 * tally.held) / Math.max(1, decided + skipped), 100),
    timeInMarketPct: round((100 * exposed.ms) / (period.end - period.start), 100),
    meanExposurePct: round((100 * exposed.shareMs) / (period.end - period.start), 100),
    maxExposurePct: round(100 * exposed.mostShare, 100),
    meanRiskPct: risks.length === 0 ? null : round(risks.reduce((a, b) => a + b) / risks.length, 1e4),
  };
}

/** Every symbol, the most profitable first. */
function symbolsOf({ replay, period, trades, tally }: Backtest): Record<string, SymbolTotals> {
  const traded = totalsBy(trades, ({ symbol }) => symbol);
  const rows = replay.settings.symbols.map((symbol): [string, SymbolTotals] => {
    const stay = period.stays.get(symbol);
    const span = { from: stay ? isoTime(stay.from) : null, to: stay ? isoTime(stay.to) : null };
    return [symbol, { ...span, decisions: tally.symbols.get(symbol) ?? 0, ...(traded[symbol] ?? totalsOf([])) }];
  });
  return Object.fromEntries(rows.sort(([, a], [, b]) => Number(b.pnl) - Number(a.pnl)));
}

export function dailyEquity({ curve, buyAndHold }: Backtest): { time: number; equity: number; buyAndHold: number }[] {
  return curve.points.map(({ time, equity }, index) => ({
    time,
    equity: round(equity, 1e6),
    buyAndHold: round((buyAndHold.points[index] as EquityPoint).equity, 1e6),
  }));
}

export function resultOf(backtest: Backtest, histories: Histories): BacktestResult {
  const { replay, period, curve, buyAndHold, trades, unfinished, tally } = backtest;
  const { settings } = replay;
  const exitReason = (trade: Trade): TradeLine['exitReason'] => {
    if (!unfinished.has(trade.id)) return trade.exitReason;
    return leavesEarly(period.stays.get(trade.symbol) as Stay, period) ? 'candles_ended' : 'end_of_data';
  };
  const speakers = speakersOf(settings);
  const cutoff = knowledgeEnd(settings);
  const known = typeof cutoff === 'number' ? cutoff : null;
  const pnl = sumOf(trades, 'pnl');
  const sides = settings.exchange.market === 'spot' ? ['long'] : ['long', 'short'];
  const figures: Omit<BacktestResult, 'findings'> = {
    symbols: settings.symbols,
    from: isoTime(period.start),
    to: isoTime(period.end),
    timeframe: period.timeframe,
    market: settings.exchange.market,
    profile: settings.risk.profile,
    speakers: speakers.length > 0 ? speakers : ['rules'],
    metrics: metricsOf(backtest),
    buyAndHold: performanceOf(buyAndHold),
    afterCutoff:
      known !== null && known > period.start && known < period.end
        ? {
            from: isoTime(known),
            metrics: performanceOf(
              curve.from(known),
              trades.some(({ exitTime }) => exitTime > known),
            ),
            buyAndHold: performanceOf(buyAndHold.from(known)),
          }
        : null,
    ledger: {
      capital: toDecimal(settings.capital),
      finalEquity: toDecimal(tally.costUsd.neg().plus(pnl).plus(settings.capital)),
      pnl,
      fees: sumOf(trades, 'fees'),
      funding: sumOf(trades, 'funding'),
      modelCost: toDecimal(tally.costUsd),
    },
    decisions: {
      total: tally.total,
      ...tally.statuses,
      byTrigger: Object.fromEntries([...tally.triggers].sort((a, b) => b[1] - a[1])),
      holds: Object.fromEntries([...tally.holdCodes].sort((a, b) => b[1] - a[1])),
    },
    model: modelFiguresOf(backtest),
    warnings: [...cutoffCaveat(settings, period), ...dataCaveats(backtest, histories), ...runCaveats(backtest)],
    notReplayed: notReplayed(settings, histories),
    bestTrades: bestOf(trades),
    drawdownLocks: backtest.drawdownLocks.map(isoTime),
    byRegime: Object.fromEntries(
      [...tally.regimes]
        .sort((a, b) => b[1] - a[1])
        .map(([name, decisions]) => [name, { decisions, ...totalsOf(trades.filter(({ regime }) => regime === name)) }]),
    ),
    byExitReason: totalsBy(trades, exitReason),
    bySymbol: symbolsOf(backtest),
    bySide: Object.fromEntries(sides.map((name) => [name, totalsOf(trades.filter(({ side }) => side === name))])),
    bySizeLimit: totalsBy(trades, ({ id }) => tally.entries.get(id)?.limit ?? 'unknown'),
    byYear: yearsOf(backtest),
    byMonth: monthsOf(backtest, known),
    scoreboard: backtest.scoreboard,
    trades: trades.map((trade) => {
      const { stops: _, ...line } = trade;
      return {
        ...line,
        entryTime: isoTime(trade.entryTime),
        exitTime: isoTime(trade.exitTime),
        exitReason: exitReason(trade),
      };
    }),
    equity: dailyEquity(backtest).map((point) => ({ ...point, time: isoTime(point.time) })),
  };
  return { ...figures, findings: findingsOf(figures, settings) };
}
