import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { splitPassages } from '../../src/adapters/knowledge/split-passages.js';
import { MemoryStore } from '../../src/adapters/memory/memory-store.js';
import { checksFor } from '../../src/cli/setup/checks.js';
import { parseSettings } from '../../src/config/parse-settings.js';
import { readSpend } from '../../src/steps/models/budget.js';
import { createKnowledge, serialiseKnowledge } from '../../src/wiring/knowledge.js';
import { briefing, seated } from '../models/seated.js';
import { scratch } from '../support/cli.js';
import { http, startModelServer } from '../support/model-server.js';
import { PAIRS, UNTUNED_PAIRS } from './question-pairs.js';
import { QUESTIONS } from './questions.js';

function folderOf(files) {
  const folder = scratch();
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  return folder;
}

const open = (knowledge = {}, store) => createKnowledge({ settings: parseSettings({ knowledge }), secrets: {}, store });
const ids = async (knowledge, role, query, limit = 3) =>
  (await knowledge.search(role, query, limit)).map(({ id }) => id);

/** One page, in a Chinese font that is named and not embedded, so that it needs the reader's own character maps. */
function pdf(text) {
  const content = `BT /F 9 Tf 20 700 Td <${Buffer.from(text, 'utf16le').swap16().toString('hex')}> Tj ET`;
  const objects = [
    '<</Type/Catalog/Pages 2 0 R>>',
    '<</Type/Pages/Kids[3 0 R]/Count 1>>',
    '<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents 4 0 R/Resources<</Font<</F 5 0 R>>>>>>',
    `<</Length ${content.length}>>\nstream\n${content}\nendstream`,
    '<</Type/Font/Subtype/Type0/BaseFont/STSong-Light/Encoding/UniGB-UCS2-H/DescendantFonts[6 0 R]>>',
    '<</Type/Font/Subtype/CIDFontType0/BaseFont/STSong-Light/FontDescriptor 7 0 R/CIDSystemInfo 8 0 R>>',
    '<</Type/FontDescriptor/FontName/STSong-Light/Flags 6>>',
    '<</Registry(Adobe)/Ordering(GB1)/Supplement 2>>',
  ];
  const body = objects.map((object, index) => `${index + 1} 0 obj\n${object}\nendobj\n`).join('');
  return `%PDF-1.4\n${body}trailer\n<</Root 1 0 R>>\n%%EOF`;
}

const english = (pairs) => pairs.map(([role, question, , heading]) => [role, question, heading]);
const chinese = (pairs) => pairs.map(([role, , question, heading]) => [role, question, heading]);

// docs/knowledge.md quotes these counts.
test.each([
  ['written with the notes', 52, QUESTIONS],
  ['tuned on, in English', 63, english(PAIRS)],
  ['tuned on, in Chinese', 69, chinese(PAIRS)],
  ['never tuned on, in English', 23, english(UNTUNED_PAIRS)],
  ['never tuned on, in Chinese', 18, chinese(UNTUNED_PAIRS)],
])('of the questions %s, %d find the right passage in the top 3', async (_, least, questions) => {
  const knowledge = open();
  const missed = [];
  for (const [role, question, heading] of questions) {
    if (!(await ids(knowledge, role, question)).some((id) => id.endsWith(`#${heading}`))) missed.push(question);
  }
  expect(questions.length - missed.length, missed.join('\n')).toBeGreaterThanOrEqual(least);
});

test('an analyst reads its own folder and the papers, and nothing for a query that matches nothing', async () => {
  const found = await ids(open(), 'risk', 'volatility RSI funding', 20);
  expect(new Set(found.map((id) => id.split('/')[0]))).toEqual(new Set(['risk_management', 'papers']));
  expect(await ids(open(), 'risk', 'the zebra')).toEqual([]);
});

describe("a user's notes", () => {
  test.each([
    [
      'sentiment/mine.md',
      '---\ntag: a\n---\n# Mine\n## Kimchi\nSee the [premium](http://a.b).',
      'kimchi',
      '#Kimchi',
      'See the premium.',
    ],
    ['Sentiment/deep/mine.TXT', Buffer.from('\ufeffKimchi\r\npremium', 'utf16le'), 'kimchi', '', 'Kimchi premium'],
    ['sentiment/笔记.md', '# 溢价\n韩国的泡菜\n溢价偏高。', '泡菜溢价说明什么？', '#溢价', '韩国的泡菜溢价偏高。'],
    ['papers/mine.pdf', pdf('The kimchi premium.'), 'kimchi', '#page 1', 'The kimchi premium.'],
    ['论文.pdf', pdf('泡菜溢价偏高'), '泡菜', '#page 1', '泡菜溢价偏高'],
  ])('%s is found', async (path, content, query, heading, text) => {
    const knowledge = open({ folder: folderOf({ [path]: content, 'picture.png': 'x', '.trash/a.md': query }) });
    expect(await knowledge.search('sentiment', query, 5)).toEqual([{ id: path + heading, text }]);
  });

  test('a file replaces the starter note at the same path, and the starter notes can be left out', async () => {
    const folder = folderOf({ 'fundamental/dominance.md': 'Dominance is ignored here.' });
    expect(await ids(open({ folder }), 'fundamental', 'dominance')).toEqual(['fundamental/dominance.md']);
    expect(await ids(open({ folder, starterNotes: false }), 'fundamental', 'MVRV')).toEqual([]);
  });

  test.each([
    ['old.txt', Buffer.from([0xd6, 0xb9, 0xcb, 0xf0]), /old.txt cannot be read: it is not UTF-8/],
    ['scan.pdf', pdf(''), /scan.pdf cannot be read: it holds no text/],
    ['broken.pdf', 'not a PDF', /broken.pdf cannot be read/],
  ])('%s is refused by name, until it is mended', async (name, content, message) => {
    const folder = folderOf({ [name]: content });
    const knowledge = open({ folder });
    await expect(knowledge.search('risk', 'zebra', 1)).rejects.toThrow(message);
    writeFileSync(join(folder, name), pdf('zebra'));
    await expect(knowledge.search('risk', 'stop', 1)).resolves.toHaveLength(1);
  });

  test('a PDF is read again when it changes, or when its kept text is damaged', async () => {
    const folder = folderOf({ 'a.pdf': pdf('zebra') });
    const found = (word) => ids(open({ folder }), 'risk', word);
    expect(await found('zebra')).toEqual(['a.pdf#page 1']);
    writeFileSync(join(folder, '.cache', readdirSync(join(folder, '.cache'))[0]), '["cut sh');
    expect(await found('zebra')).toEqual(['a.pdf#page 1']);
    writeFileSync(join(folder, 'a.pdf'), pdf('okapi'));
    expect([await found('zebra'), await found('okapi')]).toEqual([[], ['a.pdf#page 1']]);
  });

  test('doctor names a note that cannot be read', async () => {
    const settings = parseSettings({ knowledge: { folder: folderOf({ 'a.md': '\0' }) } });
    const check = checksFor({ settings, secrets: {} }, {}).find(({ name }) => name === 'Knowledge');
    await expect(check.run()).rejects.toThrow('a.md cannot be read');
  });

  test('a folder that does not exist names the setting', async () => {
    await expect(open({ folder: join(scratch(), 'none') }).search('risk', 'stop', 1)).rejects.toThrow(
      'knowledge.folder',
    );
  });

  test('passages fit 500 bytes and lose no word', () => {
    const part = fc.constantFrom('word ', 'End. ', '\n\n', '止损', '。', '𠮷', 'x'.repeat(300), ', ');
    fc.assert(
      fc.property(fc.array(part, { maxLength: 400, size: 'max' }), (parts) => {
        const passages = splitPassages(parts.join(''));
        const letters = (text) => text.replace(/\P{L}/gu, '');
        expect(passages.every((text) => Buffer.byteLength(text) <= 500 && text.isWellFormed())).toBe(true);
        expect(letters(passages.join(''))).toBe(letters(parts.join('')));
      }),
      { seed: 1, numRuns: 50 },
    );
  });
});

test('a serialised index answers as the folders do, without them', async () => {
  const folder = folderOf({ 'papers/mine.pdf': pdf('A zebra stop.') });
  const expected = await open({ folder }).search('risk', 'zebra stop', 3);
  const index = await serialiseKnowledge(parseSettings({ knowledge: { folder } }));
  vi.stubEnv('TRIBUNAL_KNOWLEDGE_INDEX', join(folderOf({ 'index.json': index }), 'index.json'));
  onTestFinished(() => vi.unstubAllEnvs());
  expect(await open({ folder: 'gone' }).search('risk', 'zebra stop', 3)).toEqual(expected);
  expect(expected[0].id).toBe('papers/mine.pdf#page 1');
});

describe('with an embeddings model', () => {
  async function serve(reply) {
    const server = await startModelServer({ replies: { all: reply } });
    onTestFinished(server.close);
    return { server, embeddings: { backend: 'compatible', model: 'test-vectors', baseUrl: server.baseUrl } };
  }

  function vectors(request, response) {
    const meaning = (text) => (/euphoria|giddy/i.test(text) ? [1, 0.1] : [-0.1, 1]);
    const data = request.body.input.map((text, index) => ({ index, embedding: meaning(text) }));
    http(200, { data, usage: { prompt_tokens: 1 } })(request, response);
  }

  test('meaning finds what keywords cannot, and no text is embedded twice', async () => {
    const { server, embeddings } = await serve(vectors);
    const store = new MemoryStore();
    const search = () => ids(open({ embeddings }, store), 'sentiment', 'giddy', 1);
    expect(await ids(open(), 'sentiment', 'giddy')).toEqual([]);
    expect(await search()).toEqual(['sentiment/fear-and-greed.md#Extreme greed']);
    const calls = server.requests.length;
    expect(await search()).toEqual(['sentiment/fear-and-greed.md#Extreme greed']);
    expect(server.requests).toHaveLength(calls);
    const knowledge = open({ embeddings }, store);
    await Promise.all(['risk', 'onchain'].map((role) => ids(knowledge, role, 'One question for all')));
    expect(server.requests).toHaveLength(calls + 1);
  });

  test("replays pay for their vectors once, from the day's one budget", async () => {
    const { server, embeddings } = await serve(vectors);
    const dayStore = new MemoryStore();
    const knowledge = { embeddings: { ...embeddings, price: { input: 1 } } };
    const replay = async () => {
      const core = await seated({ settings: { knowledge }, dayStore });
      await core.committee.analyse('risk', briefing());
      return (await readSpend({ ...core, store: dayStore })).calls;
    };
    const calls = await replay();
    expect(calls).toBe(server.requests.length + 1);
    expect(await replay()).toBe(calls + 1);
  });

  test('when it fails, keywords answer, with one request and one warning', async () => {
    const { server, embeddings } = await serve(http(500, { error: { message: 'down' } }));
    const warn = vi.spyOn(console, 'warn').mockReturnValue();
    onTestFinished(() => warn.mockRestore());
    const knowledge = open({ embeddings }, new MemoryStore());
    const search = () => ids(knowledge, 'risk', 'Kelly');
    const results = [...(await Promise.all([search(), search()])), await search()];
    expect(results).toEqual(Array(3).fill(['risk_management/sizing.md#The Kelly criterion']));
    expect([server.requests.length, warn.mock.calls.length]).toEqual([1, 1]);
  });
});
