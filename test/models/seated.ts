import { onTestFinished } from 'vitest';
import { systemClock } from '../../src/adapters/clock/clocks.js';
import { MemoryStore } from '../../src/adapters/memory/memory-store.js';
import { parseSettings } from '../../src/config/parse-settings.js';
import { consensusOf } from '../../src/domain/debate/consensus.js';
import { ANALYSTS } from '../../src/domain/debate/roles.js';
import { FACTS } from '../../src/domain/market/facts.js';
import { HOUR_MS } from '../../src/domain/time.js';
import { createCommittee } from '../../src/wiring/committee.js';
import { startModelServer } from '../support/model-server.js';

export const AS_OF = Date.UTC(2025, 6, 11);

const EVERY_FACT = Object.values(FACTS)
  .flatMap(Object.keys)
  .filter((name) => !name.startsWith('position_'))
  .map((name, index) => [name, name.endsWith('_usd') ? 254_123_456_789 + index : 1234.56 + index]);

/** A rising trend with every feed present and no position. */
export function briefing({ snapshot = {}, ...overrides } = {}) {
  return {
    id: '20250711-001',
    symbol: 'BTC/USDT',
    asOf: AS_OF,
    price: 100_000,
    question: null,
    position: null,
    otherPositions: [],
    lessons: [],
    snapshot: {
      closeTime: AS_OF,
      timeframe: '4h',
      stale: false,
      regime: { name: 'TRENDING', adx: 35, direction: 1, reason: 'ADX 35 is above 25' },
      facts: { ...Object.fromEntries(EVERY_FACT), close: 100_000, rsi: 58, atr: 1000 },
      knownAt: {},
      headlines: [{ time: AS_OF - HOUR_MS, title: 'Bitcoin funds draw new money', source: 'Example Wire' }],
      missing: {},
      ...snapshot,
    },
    ...overrides,
  };
}

export function report(overrides = {}) {
  return {
    recommendation: 'BUY',
    confidence: 60,
    reasoning: 'Up.',
    metadata: {},
    passages: [],
    speaker: 'rules',
    ...overrides,
  };
}

export function hearing(overrides = {}) {
  const analyses = Object.fromEntries(ANALYSTS.map((role) => [role, report()]));
  return { analyses, guests: [], consensus: consensusOf(Object.values(analyses)), debate: null, ...overrides };
}

export async function modelServer(options) {
  const server = await startModelServer(options);
  onTestFinished(() => server.close());
  return server;
}

/** The real committee and SDK on a loopback server. The knowledge base is off unless `settings` says otherwise. */
export async function seated({ llm = {}, settings: input = {}, replies, delayMs, server: given, ...parts } = {}) {
  const server = given ?? (await modelServer({ replies, delayMs }));
  const settings = parseSettings({ knowledge: { passages: 0 }, ...input, llm: { ...server.llm, ...llm } });
  const notices = [];
  const notifier = { notify: (notice) => notices.push(notice), flush: async () => {} };
  const core = { settings, secrets: {}, store: new MemoryStore(), clock: systemClock, notifier, ...parts };
  const committee = await createCommittee(core);
  return { ...core, server, notices, committee, judge: (about = briefing()) => committee.judge(about, hearing()) };
}
