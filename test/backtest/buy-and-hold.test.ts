import { expect, it } from 'vitest';
import { parseSettings } from '../../src/config/parse-settings.js';
import { BuyAndHold } from '../../src/domain/account/buy-and-hold.js';

const [A, B, C] = ['A/USDT', 'B/USDT', 'C/USDT'];
const at = (prices) => new Map(Object.entries(prices));

function holderOf({ feeBps = 0, allocationPct = {} } = {}) {
  const exchange = { feeBps, slippageBps: 0 };
  return new BuyAndHold(parseSettings({ symbols: [A, B, C], capital: 1000, exchange, risk: { allocationPct } }));
}

it('pays for a newcomer from the others, in proportion, and shares out a leaver', () => {
  const holder = holderOf();
  holder.change(at({ [A]: 10, [B]: 5 }), []);
  holder.mark(A, 20);
  expect(holder.value).toBe(1500);
  // C gets a third. A and B keep their two to one: 666.67 and 333.33.
  holder.change(at({ [C]: 100 }), []);
  holder.mark(B, 20);
  holder.mark(C, 40);
  expect(holder.value).toBeCloseTo(666.667 + 1333.333 + 200, 2);
  // C's 200 go one to two: 733.33 and 1,466.67.
  holder.change(at({}), [C]);
  holder.mark(A, 40);
  holder.mark(C, 1);
  expect(holder.value).toBeCloseTo(1466.667 + 1466.667, 2);
});

it('pays the fee on every trade, and borrows nothing for it', () => {
  const holder = holderOf({ feeBps: 100 });
  holder.change(at({ [A]: 10 }), []);
  holder.change(at({ [B]: 10 }), []);
  const half = 500 / 1.01;
  expect(holder.value).toBeCloseTo(half + (half * 0.99) / 1.01, 8);
  holder.change(at({}), [A, B]);
  expect(holder.value).toBeCloseTo((half + (half * 0.99) / 1.01) * 0.99, 8);
});

it('keeps in cash what the allocations leave', () => {
  const holder = holderOf({ allocationPct: { [A]: 30, [B]: 20 } });
  holder.change(at({ [A]: 10, [B]: 10 }), []);
  holder.mark(A, 20);
  expect(holder.value).toBeCloseTo(1300, 8);
});
