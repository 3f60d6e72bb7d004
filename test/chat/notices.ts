export const AS_OF = Date.UTC(2025, 6, 11);

export const briefing = {
  id: '20250711-001',
  symbol: 'BTC/USDT',
  asOf: AS_OF,
  price: 61_200,
  snapshot: { regime: { name: 'TRENDING', adx: 31.24, direction: 1, reason: '' } },
  question: null,
  position: null,
  lessons: [],
};

export const position = { side: 'long', quantity: '0.05', entryPrice: 60_000, stop: 58_200, target: null };

const action = {
  kind: 'enter',
  side: 'long',
  quantity: '0.05',
  price: '61200',
  stop: '59364',
  code: 'kelly',
  message: 'Sized by quarter Kelly.',
  numbers: {},
  proposal: { side: 'long', price: 61_200, stop: 59_364, target: 66_000, trails: false },
};

export const plan = { id: briefing.id, symbol: 'BTC/USDT', action, intent: { confidence: 72, reason: 'Trend holds.' } };

export const decision = {
  id: briefing.id,
  symbol: 'BTC/USDT',
  asOf: AS_OF,
  status: 'decided',
  error: null,
  briefing,
  guests: [{ speaker: 'Desk', recommendation: 'SELL', confidence: 55 }],
  bull: { confidence: 70, speaker: 'rules', arguments: [{ claim: 'Above the 50-day average.', verified: true }] },
  bear: { confidence: 30, speaker: 'ollama/qwen3', arguments: [{ claim: 'RSI is 88.', verified: false }] },
  verdict: {
    signal: 'BUY',
    confidence: 72,
    reason: 'Trend holds.',
    risk_level: 'MEDIUM',
    next_review_hours: 4,
    speaker: 'rules',
  },
  action,
};

export const tca = {
  decisionId: briefing.id,
  symbol: 'BTC/USDT',
  side: 'buy',
  purpose: 'entry',
  fillPrice: '61212.24',
  slippageBps: 2,
  quantity: '0.05',
  filledShare: 1,
  fee: '3.060612',
};

export const trade = {
  id: briefing.id,
  symbol: 'BTC/USDT',
  side: 'long',
  quantity: '0.05',
  entryPrice: '61212.24',
  exitPrice: '59350',
  exitReason: 'stop',
  pnl: '-99.14',
  r: -1.07,
};
