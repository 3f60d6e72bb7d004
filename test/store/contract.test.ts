import { describe, expect, it } from 'vitest';
import * as z from 'zod';
import { MemoryStore } from '../../src/adapters/memory/memory-store.js';
import { ABSENT, withPrefix } from '../../src/ports/store.js';
import { updateItem } from '../../src/ports/update-item.js';
import { dynamoTable, localTable, WORDS } from './tables.js';

const COUNTS = { name: 'count', format: 1, schema: z.number() };
const TABLES = [
  ['SQLite', () => localTable()],
  ['DynamoDB', () => dynamoTable({ writeRate: 100_000 })],
];

describe.each([['memory', async () => ({ storeFor: () => new MemoryStore() })], ...TABLES])(
  'a store on %s',
  (_name, table) => {
    const open = async () => (await table()).storeFor('account');

    it('writes only at the version that was read', async () => {
      const store = await open();
      const put = (value, version) => store.put(WORDS, 'a', value, version);
      expect([await put('none', 1), await put('one', ABSENT), await put('two', ABSENT)]).toEqual([false, true, false]);
      expect([await put('three', 1), await put('four', 1)]).toEqual([true, false]);
      expect(await store.get(WORDS, 'a')).toEqual({ key: 'a', value: 'three', version: 2 });
      expect(await store.gather([COUNTS, WORDS], 'a')).toEqual([undefined, 'three']);
      await store.remove(WORDS, 'a');
      await store.remove(WORDS, 'a');
      expect([await store.get(WORDS, 'a'), await put('five', 2)]).toEqual([undefined, false]);
    });

    it('sets an item whatever is there', async () => {
      const store = await open();
      for (const word of ['one', 'two']) await store.set(WORDS, 'a', word);
      expect(await store.list(WORDS)).toEqual([{ key: 'a', value: 'two', version: 1 }]);
    });

    it('keeps any text as it was given', async () => {
      const store = await open();
      const keys = ['007', '7', 'a%_', "a'; DROP TABLE items; --", '比特币/USDT#1'];
      const value = '\0 "\n\\ 汉 🙂 \ud800';
      for (const key of keys) await store.set(WORDS, key, value);
      expect(await store.list(WORDS)).toEqual(keys.map((key) => ({ key, value, version: 1 })));
      expect(await store.put(WORDS, '7\0more', value, ABSENT)).toBe(true);
    });

    it('loses no update among 20 writers', async () => {
      const store = await open();
      await Promise.all(Array.from({ length: 20 }, () => updateItem(store, COUNTS, 'n', 0, (count) => count + 1)));
      expect((await store.get(COUNTS, 'n')).value).toBe(20);
    });

    it('lists a range in key order, across pages', async () => {
      const store = await open();
      for (const key of ['b2', 'a', 'b1', 'c', 'b3']) await store.set(WORDS, key, 'x'.repeat(390_000));
      await store.set(COUNTS, 'b', 1);
      const keys = async (range) => (await store.list(WORDS, range)).map(({ key }) => key).join();
      expect(await keys()).toBe('a,b1,b2,b3,c');
      expect(await keys(withPrefix('b'))).toBe('b1,b2,b3');
      expect(await keys({ to: 'b3', limit: 2, newestFirst: true })).toBe('b3,b2');
      expect(await keys({ from: 'b3', limit: Infinity })).toBe('b3,c');
      for (const range of [{ from: 'c', to: 'a' }, { to: '' }, { limit: 0 }]) expect(await keys(range)).toBe('');
    });
  },
);

describe.each(TABLES)('a table on %s', (_name, table) => {
  const open = async () => (await table()).storeFor('account');

  it('keeps accounts apart', async () => {
    const opened = await table();
    await opened.storeFor('paper').set(WORDS, 'a', 'paper');
    expect(await opened.storeFor('live').list(WORDS)).toEqual([]);
  });

  it('refuses an item that is oversized in bytes', async () => {
    await expect((await open()).set(WORDS, 'a', '汉'.repeat(140_000))).rejects.toThrow(/400 KB/);
  });

  it('upgrades an item through each later format, and stores the newest once it is changed', async () => {
    const store = await open();
    const second = { ...WORDS, format: 2, upgrades: [(word) => `${word}, second`] };
    const third = { ...WORDS, format: 3, upgrades: [...second.upgrades, (word) => `${word}, third`] };
    await store.set(WORDS, 'a', 'a');
    await store.set(second, 'b', 'b');
    expect((await store.list(third)).map(({ value }) => value)).toEqual(['a, second, third', 'b, third']);
    expect(await store.gather([third], 'b')).toEqual(['b, third']);
    expect((await store.get(WORDS, 'a')).value).toBe('a');

    await updateItem(store, third, 'a', '', (word) => `${word}!`);
    expect((await store.get(third, 'a')).value).toBe('a, second, third!');
    await expect(store.get(second, 'a')).rejects.toThrow(/newer Tribunal/);
  });

  it('names an item that it cannot read', async () => {
    const store = await open();
    await store.set(WORDS, 'a', 'word');
    const failing = { ...WORDS, format: 2, upgrades: [(stored) => stored.no.field] };
    for (const collection of [{ ...WORDS, schema: z.number() }, { ...WORDS, format: 2 }, failing])
      await expect(store.get(collection, 'a')).rejects.toThrow('The stored word item "a" is damaged');
  });
});
