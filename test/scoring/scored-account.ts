import { consensusOf } from '../../src/domain/debate/consensus.js';
import { NO_USAGE } from '../../src/domain/debate/usage.js';
import { decisionId, decisionKey } from '../../src/domain/records/decision.js';
import { hold } from '../../src/domain/risk/action.js';
import { HOUR_MS } from '../../src/domain/time.js';
import { PREDICTIONS } from '../../src/ports/collections.js';
import { readScoreboard } from '../../src/steps/reflection/read-scoreboard.js';
import { recordPrediction } from '../../src/steps/reflection/record-prediction.js';
import { reflect } from '../../src/steps/reflection/reflect.js';
import { testContext, verdictOf } from '../support/context.js';

export const START = Date.UTC(2024, 2, 7);
export const SYMBOL = 'BTC/USDT';
export const at = (hours) => START + hours * HOUR_MS;

export const report = (recommendation, confidence) => ({
  recommendation,
  confidence,
  reasoning: '',
  metadata: {},
  passages: [],
  speaker: 'rules',
});
const ABSENT = { absent: 'no data', failed: false };

/** Four-hour candles: 300 quiet ones around 100, then from START the given closes or [open, high, low, close] rows. */
function history(rows) {
  const candles = [...Array(300).fill([100, 100.5, 99.5, 100]), ...rows].flatMap((row, index) => {
    if (row === null) return [];
    const [open, high, low, close] = Array.isArray(row) ? row : [row, row, row, row];
    return [{ time: at(4 * (index - 300)), open, high, low, close, volume: 1 }];
  });
  return { candles, timeframe: '4h', series: {}, headlines: [] };
}

let count = 0;

/** A hold at 100 with an ATR of 1%, which makes the flat band 0.882% over 24 hours. */
export function decisionOf({
  hours = 0,
  symbol = SYMBOL,
  price = 100,
  regime = 'TRENDING',
  position = null,
  verdict = {},
  analysts = {},
  code = 'judge_hold',
  proposal = null,
  ...rest
} = {}) {
  const id = decisionId('20240307', ++count);
  const asOf = at(hours);
  const snapshot = {
    closeTime: asOf,
    timeframe: '4h',
    stale: false,
    regime: { name: regime, adx: 30, direction: 1, reason: '' },
    facts: { close: price, atr: 1, atr_pct: 1 },
    knownAt: {},
    headlines: [],
    missing: {},
  };
  const held = position && {
    side: position,
    quantity: '1',
    entryPrice: 100,
    stop: 90,
    target: null,
    openedAt: 0,
    reason: '',
  };
  const briefing = { id, symbol, asOf, price, snapshot, question: null, position: held, lessons: [] };
  const analyses = {
    technical: ABSENT,
    onchain: ABSENT,
    sentiment: ABSENT,
    fundamental: ABSENT,
    risk: ABSENT,
    ...analysts,
  };
  return {
    id,
    symbol,
    asOf,
    trigger: 'schedule',
    status: 'decided',
    error: null,
    briefing,
    analysts: analyses,
    firstAnalysts: null,
    guests: [],
    consensus: consensusOf(Object.values(analyses)),
    bull: null,
    bear: null,
    summary: null,
    verdict: verdict && verdictOf(briefing, { signal: 'HOLD', confidence: 60, speaker: 'rules', ...verdict }),
    action: hold({ code, message: code, numbers: {} }, proposal),
    usage: NO_USAGE,
    versions: { config: 'c', prompts: 'p' },
    ...rest,
  };
}

export function tradeOf(overrides = {}) {
  return {
    id: '20240307-001',
    symbol: SYMBOL,
    side: 'long',
    regime: 'TRENDING',
    reason: '',
    quantity: '1',
    entryTime: START,
    entryPrice: '100',
    exitTime: at(8),
    exitPrice: '97',
    exitReason: 'stop',
    stops: [],
    fees: '0.2',
    funding: '0',
    pnl: '-3.2',
    r: -1.07,
    ...overrides,
  };
}

/** An account on a small candle table, with the steps of reflection at hand. */
export function scoredAccount(rows, { settings, funding, ...overrides } = {}) {
  const context = testContext({
    settings,
    history: { ...history(rows), series: { funding } },
    start: START,
    ...overrides,
  });
  return {
    context,
    async record(options) {
      const decision = decisionOf(options);
      await recordPrediction(context, decision);
      return decision;
    },
    async reflectAt(hours) {
      context.clock.time = at(hours);
      await reflect(context, SYMBOL);
    },
    predictionOf: async ({ id }) => (await context.store.get(PREDICTIONS, decisionKey(id))).value,
    scoreboard: () => readScoreboard(context),
  };
}
