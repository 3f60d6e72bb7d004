import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import * as z from 'zod';
import { collectionsIn, shapeOf, shapesText } from './stored-shapes.js';

const collections = await collectionsIn();
const RAISE = 'Its stored shape has changed. Raise its `format`, and add to its `upgrades`';

it('gives each collection its own name, and an upgrade from each earlier format', () => {
  expect(new Set(collections.map(({ name }) => name)).size).toBe(collections.length);
  for (const { name, format, upgrades = [] } of collections) expect(upgrades.length, name).toBe(format - 1);
});

describe.each(readdirSync('test/fixtures').filter((name) => name.startsWith('release-')))('%s', (release) => {
  const lines = readFileSync(`test/fixtures/${release}/shapes.txt`, 'utf8').trimEnd().split('\n');
  const idOf = (line) => /^[^@]+@\d+/.exec(line)[0];

  it.each([...new Set(lines.map(idOf))])('%s is unchanged, or has a later format', (id) => {
    const [name, format] = id.split('@');
    const collection = collections.find((each) => each.name === name);
    expect(collection?.format, 'What users stored in it must still open').toBeGreaterThanOrEqual(Number(format));
    if (collection.format === Number(format))
      expect(shapeOf(collection), RAISE).toEqual(lines.filter((line) => idOf(line) === id));
  });
});

it('has the shapes on record; for a new format or one not yet released, run `npx vitest run shapes -u`', async () => {
  await expect(shapesText(collections)).toMatchFileSnapshot('shapes.txt');
});

it.each([
  ['a new field', z.object({ at: z.number(), side: z.enum(['buy']), more: z.string() })],
  ['a field made optional', z.object({ at: z.number().optional(), side: z.enum(['buy']) })],
  ['another type', z.object({ at: z.string(), side: z.enum(['buy']) })],
  ['a new choice', z.object({ at: z.number(), side: z.enum(['buy', 'sell']) })],
])('sees %s, however deep', (_change, changed) => {
  const within = (inner) => shapeOf({ name: 'a', format: 1, schema: z.record(z.string(), z.array(inner.nullable())) });
  expect(within(changed)).not.toEqual(within(z.object({ at: z.number(), side: z.enum(['buy']) })));
});
