import { uniformInt } from 'pure-rand/distribution/uniformInt';
import { xoroshiro128plus } from 'pure-rand/generator/xoroshiro128plus';
import { expect, test } from 'vitest';
import { MemoryStore } from '../../src/adapters/memory/memory-store.js';
import { decisionKey } from '../../src/domain/records/decision.js';
import { hold } from '../../src/domain/risk/action.js';
import { admit, MAX_WAITING, NEW_SCOREBOOK } from '../../src/domain/scoring/scorebook.js';
import { PREDICTIONS, TRADES } from '../../src/ports/collections.js';
import { storeWith } from '../../src/ports/store-with.js';
import { SCOREBOOKS } from '../../src/steps/reflection/collections.js';
import { readScoreboard } from '../../src/steps/reflection/read-scoreboard.js';
import { recordPrediction } from '../../src/steps/reflection/record-prediction.js';
import { reflect } from '../../src/steps/reflection/reflect.js';
import { readAccount } from '../../src/steps/trading/account-item.js';
import { at, decisionOf, SYMBOL, scoredAccount, tradeOf } from './scored-account.js';

const CANDLES = [101, 103, [103, 109, 102, 104], 102, 99, 98, 103, 105, 105];
const PROPOSAL = { side: 'long', price: 100, stop: 96, target: 108, trails: false };
const ENTER = { ...hold({ code: 'kelly', message: '', numbers: {} }), kind: 'enter' };

/** A hold, an entry that Kelly refused and a real entry. */
const decisionsOn = (symbol) => [
  decisionOf({ symbol }),
  decisionOf({ symbol, hours: 4, verdict: { signal: 'BUY' }, code: 'no_edge', proposal: PROPOSAL }),
  decisionOf({ symbol, hours: 8, verdict: { signal: 'BUY' }, action: ENTER }),
];

class Crash extends Error {}

/** Each call waits a while, so that workers interleave, and a write may die before or after it lands. */
function unreliable(store, dice) {
  const roll = () => uniformInt(dice, 0, 83);
  const linger = async () => {
    for (let turns = roll() % 12; turns > 0; turns--) await null;
  };
  const shaky =
    (name, crashes) =>
    async (...args) => {
      await linger();
      if (crashes && roll() % 7 === 1) throw new Crash();
      const result = await store[name](...args);
      await linger();
      if (crashes && roll() % 7 === 1) throw new Crash();
      return result;
    };
  return storeWith(store, { get: shaky('get'), put: shaky('put', true), set: shaky('set', true) });
}

async function untilDone(work) {
  for (;;) {
    try {
      return await work();
    } catch (error) {
      if (!(error instanceof Crash)) throw error;
    }
  }
}

async function play(symbols, decisions, dice) {
  const store = new MemoryStore();
  const { context } = scoredAccount(CANDLES, { settings: { symbols }, store });
  context.clock.time = at(36);
  for (const { id, action } of decisions)
    if (action === ENTER) await store.set(TRADES, decisionKey(id), tradeOf({ id }));

  const workers = dice ? { ...context, store: unreliable(store, dice) } : context;
  const worker = async (symbol) => {
    for (const decision of decisions.filter((each) => each.symbol === symbol)) {
      await untilDone(() => recordPrediction(workers, decision));
      await untilDone(() => reflect(workers, symbol));
    }
  };
  await Promise.all(
    symbols.flatMap((symbol) => (dice ? [worker(symbol), worker(symbol), worker(symbol)] : [worker(symbol)])),
  );
  // A delivery that comes again long after its prediction was scored.
  for (const decision of dice ? decisions : []) await recordPrediction(context, decision);

  const rounded = (value) =>
    JSON.parse(JSON.stringify(value, (_, each) => (typeof each === 'number' ? +each.toFixed(6) : each)));
  return rounded({
    scoreboard: await readScoreboard(context),
    predictions: (await store.list(PREDICTIONS)).map(({ value }) => value),
    kelly: (await readAccount(store)).kelly.toSorted((a, b) => a.id.localeCompare(b.id)),
  });
}

test.each([
  [1, 150],
  [50, 3],
])('crashes, repeats and races on %i symbols leave the totals of a quiet run', async (count, seeds) => {
  const symbols = Array.from({ length: count }, (_, index) => `C${index}/USDT`);
  const decisions = symbols.flatMap(decisionsOn);
  const quiet = await play(symbols, decisions);
  expect(quiet.scoreboard).toMatchObject({ decisions: 3 * count, scored: 3 * count, waiting: 0, trades: { count } });
  expect(quiet.kelly).toHaveLength(count);

  for (let seed = 1; seed <= seeds; seed++) {
    expect(await play(symbols, decisions, xoroshiro128plus(seed)), `seed ${seed}`).toEqual(quiet);
  }
});

test('a flood of decisions cannot outgrow the item, and no step lists predictions', async () => {
  const memory = new MemoryStore();
  const listed = [];
  const store = storeWith(memory, { list: (collection) => listed.push(collection.name) && memory.list(collection) });
  const scored = scoredAccount(CANDLES, { store });
  const prediction = await scored.predictionOf(await scored.record());
  let scorebook = NEW_SCOREBOOK;
  while (scorebook.waiting.length < MAX_WAITING) {
    scorebook = admit(
      scorebook,
      {
        prediction: { ...prediction, id: `20240307-${scorebook.decisions + 1000}` },
        due: at(22),
        entered: false,
        day: 0,
      },
      scored.context.settings,
    );
  }
  await store.set(SCOREBOOKS, SYMBOL, scorebook);

  expect((await scored.predictionOf(await scored.record())).actual_outcome).toBe('void');
  expect(JSON.stringify((await store.get(SCOREBOOKS, SYMBOL)).value).length).toBeLessThan(250_000);
  await scored.reflectAt(24);
  expect((await scored.scoreboard()).waiting).toBe(MAX_WAITING - 100);
  expect(listed).toEqual(['scorebook']);
});
