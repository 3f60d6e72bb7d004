import { afterAll, beforeAll, expect, it } from 'vitest';
import { exposureOf } from '../../src/domain/account/ledger.js';
import { validReply } from '../support/model-server.js';
import { MINUTE, startWorld, WINDOW } from './support/world.js';

const COINS = Array.from({ length: 50 }, (_, index) => `COIN${index}`);
const CAPITAL = 1_000_000;
const CAP_PCT = 20;

/** Every text is past its limit, in characters of three bytes, and every list is as long as it may be. */
function longestReply({ role, text }) {
  const long = '长'.repeat(4000);
  const reply = validReply(role, text);
  if (reply.steps)
    return { reason: long, steps: Object.fromEntries(Object.keys(reply.steps).map((step) => [step, long])) };
  if (reply.arguments)
    return {
      arguments: reply.arguments.map(({ evidence }) => ({ claim: long, evidence: Array(16).fill(evidence[0]) })),
    };
  const metadata = Object.fromEntries(Array.from({ length: 8 }, (_, index) => [`note_${index}`, long]));
  // One dissent, so that every analyst revises as well.
  return { reasoning: long, metadata, recommendation: role === 'risk' ? 'HOLD' : 'BUY' };
}

let world;
let cloud;
let decisions;
let executions;

// The start times lie in moto's past, so all fifty run at once: the hardest case for the shared account item.
beforeAll(async () => {
  world = await startWorld({ model: { replies: { all: longestReply } } });
  ({ cloud } = world);
  const { tape } = world.venue.book;
  tape.bases = COINS;
  for (const coin of COINS) tape.opening[coin] = 3000;
  world.venue.book.balances.USDT = String(CAPITAL);
  world.configure({
    mode: 'live',
    symbols: COINS.map((coin) => `${coin}/USDT`),
    capital: CAPITAL,
    risk: { maxExposurePct: CAP_PCT, maxOpenRiskPct: 100 },
    schedule: { maxDebates: COINS.length },
    debate: { revision: true },
    execution: { verdictLifeMinutes: 60 },
  });
  await world.storeSecrets();
  await world.deploy();
  world.venue.requests.length = 0;
  decisions = await world.decidedBy(() => cloud.tick('start-window', WINDOW));
  executions = await Promise.all(
    (await cloud.executions()).map(async ({ executionArn, status }) => ({
      status,
      input: JSON.parse((await cloud.moto.call('states', 'DescribeExecution', { executionArn })).input),
      events: (await cloud.moto.call('states', 'GetExecutionHistory', { executionArn })).events,
    })),
  );
});

afterAll(() => world?.close());

it('decides all fifty', () => {
  expect(executions.map(({ status }) => status)).toEqual(Array(50).fill('SUCCEEDED'));
  expect(decisions.map(({ status }) => status)).toEqual(Array(50).fill('decided'));
  expect(new Set(decisions.map(({ symbol }) => symbol)).size).toBe(50);
});

it('fills the exposure cap and never passes it, with one stop for each position', async () => {
  const atVenue = COINS.reduce((sum, coin) => sum + world.venue.book.balance(coin) * 3000, 0);
  const cap = (CAPITAL * CAP_PCT) / 100;
  expect(atVenue).toBeLessThanOrEqual(cap);
  expect(atVenue).toBeGreaterThan(0.9 * cap);
  const ledger = await world.ledger();
  expect(Number(exposureOf(ledger))).toBeLessThanOrEqual(cap);
  const held = COINS.filter((coin) => ledger.positions[`${coin}/USDT`]);
  expect(COINS.flatMap((coin) => world.venue.book.open(coin).map(() => coin))).toEqual(held);
});

it('starts two runs a minute, which at their counted calls is within the tightest provider limits', async () => {
  const starts = executions
    .map(({ input }) => Date.parse(input.startAt))
    .filter(Number.isFinite)
    .sort();
  expect(starts.slice(1).map((start, index) => start - starts[index])).toEqual(Array(48).fill(MINUTE / 2));
  expect(executions.filter(({ events }) => events.some(({ type }) => type === 'WaitStateEntered'))).toHaveLength(49);

  const aMinute = (requests) => (2 * requests.length) / 50;
  expect(aMinute(world.model.requests)).toBeLessThanOrEqual(30);
  const ofRuns = aMinute(world.venue.requests.splice(0));
  expect((await cloud.tick('watch-market')).error).toBeUndefined();
  // Binance allows a weight of 6,000 a minute, and none of these requests weighs more than 20.
  expect(20 * (ofRuns + world.venue.requests.length)).toBeLessThan(6000);
  // The news feeds are asked once for all symbols, and again only when their cache has run out.
  expect(world.news.requests.length).toBeLessThanOrEqual(
    2 + Math.ceil((cloud.clock.now() - WINDOW) / (5 * MINUTE)) + 1,
  );
});

it('keeps every state far below 256 KiB, and every item and event below its limit', () => {
  const states = executions.flatMap(({ events }) => events.map((event) => Buffer.byteLength(JSON.stringify(event))));
  const largest = (action) =>
    Math.max(...cloud.calls.filter((call) => call.action === action).map(({ bytes }) => bytes));
  expect(decisions[0].firstAnalysts.technical.reasoning).toHaveLength(3000);
  expect(Math.max(...states)).toBeLessThan(4096);
  expect(largest('dynamodb:PutItem')).toBeLessThan(200_000);
  expect(largest('events:PutEvents')).toBeLessThan(256_000);
});
