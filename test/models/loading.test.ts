import { build } from 'esbuild';
import { expect, test } from 'vitest';

/** The modules that importing `entry` loads, with or without those that it may import later. */
async function loadedBy(entry, kinds) {
  const options = { bundle: true, write: false, metafile: true, platform: 'node', packages: 'external' };
  const { inputs } = (await build({ ...options, format: 'esm', entryPoints: [entry], logLevel: 'silent' })).metafile;
  const loaded = new Set([entry]);
  for (const path of loaded) {
    for (const edge of inputs[path]?.imports ?? []) if (kinds.includes(edge.kind)) loaded.add(edge.path);
  }
  return [...loaded];
}

test('a committee on rules loads no model SDK, prompt or knowledge', async () => {
  const loaded = await loadedBy('src/wiring/committee.ts', ['import-statement']);
  expect(loaded).toContain('src/agents/rules/committee.ts');
  expect(loaded.filter((path) => /openai|mustache|prompts|knowledge/.test(path))).toEqual([]);
});

test('the library can load no AWS, database or exchange code', async () => {
  const loaded = await loadedBy('src/index.ts', ['import-statement', 'dynamic-import']);
  expect(loaded).toContain('openai');
  expect(loaded.filter((path) => /aws-|dyna|ccxt/.test(path))).toEqual([]);
});
