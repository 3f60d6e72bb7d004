import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { journalled } from '../../src/adapters/journal/journalled-store.js';
import { MemoryStore } from '../../src/adapters/memory/memory-store.js';
import { PREDICTIONS } from '../../src/ports/collections.js';
import { ABSENT } from '../../src/ports/store.js';
import { readLines, scratch } from '../support/cli.js';

describe('predictions.jsonl', () => {
  const prediction = (id) => ({
    id,
    time: 0,
    reason: `理由 "${'x'.repeat(900)}"\n`,
    actual_outcome: 'pending',
    pnl: null,
  });

  it('holds one line a prediction, with its outcome written in place', async () => {
    const folder = scratch();
    const store = journalled(new MemoryStore(), folder, 'mine');
    await journalled(new MemoryStore(), folder, 'other').put(PREDICTIONS, '0', prediction('0'), ABSENT);
    for (let id = 0; id < 700; id++) await store.put(PREDICTIONS, `${id}`, prediction(`${id}`), ABSENT);
    await store.put(
      PREDICTIONS,
      '0',
      { ...prediction('0'), actual_outcome: 'avoided_loss', pnl: '-123456.123456789' },
      1,
    );
    const lines = readLines(join(folder, 'predictions.jsonl'));
    expect(lines).toHaveLength(701);
    expect(lines.slice(0, 2)).toMatchObject([
      { account: 'other', actual_outcome: 'pending' },
      {
        account: 'mine',
        actual_outcome: 'avoided_loss',
        pnl: '-123456.12345679',
        timestamp: '1970-01-01T00:00:00.000Z',
      },
    ]);
  });

  it('gets the line of a step that died between the table and the file, once', async () => {
    const [folder, inner] = [scratch(), new MemoryStore()];
    await inner.put(PREDICTIONS, '1', prediction('1'), ABSENT);
    for (const _ of [1, 2]) await journalled(inner, folder, 'mine').put(PREDICTIONS, '1', prediction('1'), ABSENT);
    expect(readLines(join(folder, 'predictions.jsonl'))).toMatchObject([{ id: '1' }]);
  });
});
