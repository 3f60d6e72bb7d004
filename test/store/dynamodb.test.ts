import { describe, expect, it } from 'vitest';
import { BusyError } from '../../src/domain/errors.js';
import { ABSENT } from '../../src/ports/store.js';
import { dynamoTable, WORDS } from './tables.js';

const SERVER_ERROR = { status: 500, body: { __type: 'com.amazonaws.dynamodb.v20120810#InternalServerError' } };

async function open(limits) {
  const table = await dynamoTable(limits);
  const onNextRequest = (intercept) => {
    table.intercept = (_operation, _input, forward) => {
      table.intercept = undefined;
      return intercept(forward);
    };
  };
  return { table, store: table.storeFor('account'), rival: table.connect().storeFor('account'), onNextRequest };
}

describe('a write to DynamoDB', () => {
  it('is plainly refused when it was throttled and a rival got there first', async () => {
    const { store, rival, onNextRequest } = await open();
    onNextRequest(async () => (await rival.put(WORDS, 'a', 'theirs', ABSENT)) && 'throttle');
    expect(await store.put(WORDS, 'a', 'mine', ABSENT)).toBe(false);
  });

  describe.each([
    ['lost', 'drop'],
    ['a server error', SERVER_ERROR],
  ])('whose reply is %s', (_name, reply) => {
    it('recognises itself', async () => {
      const { store, onNextRequest } = await open();
      onNextRequest(async (forward) => (await forward()) && reply);
      expect(await store.put(WORDS, 'a', 'mine', ABSENT)).toBe(true);
      expect(await store.get(WORDS, 'a')).toMatchObject({ value: 'mine', version: 1 });
    });

    it('is in doubt when a rival has written since', async () => {
      const { store, rival, onNextRequest } = await open();
      onNextRequest(async (forward) => (await forward()) && (await rival.put(WORDS, 'a', 'theirs', 1)) && reply);
      await expect(store.put(WORDS, 'a', 'mine', ABSENT)).rejects.toThrow(BusyError);
    });
  });

  it('waits its turn in a burst that the partition cannot take at once', async () => {
    const { table, store } = await open();
    const writes = Array.from({ length: 25 }, (_, key) => store.put(WORDS, `${key}`, 'x'.repeat(100_000), ABSENT));
    expect(await Promise.all(writes)).toEqual(Array(25).fill(true));
    expect(table.counts).toMatchObject({ writes: 25, refusals: 0, writeUnits: 25 * 98 });
    expect(table.counts.throttles).toBeGreaterThan(0);
  });
});

it('gathers every item although one partition is throttled', async () => {
  const { store } = await open({ readRate: 100 });
  const OTHER = { ...WORDS, name: 'other' };
  await store.set(WORDS, 'a', 'x'.repeat(300_000));
  await store.set(OTHER, 'a', 'small');
  await store.get(WORDS, 'a');
  expect((await store.gather([WORDS, OTHER], 'a')).map(({ length }) => length)).toEqual([300_000, 5]);
});
