import fc from 'fast-check';
import { expect, test } from 'vitest';
import { pleaForm } from '../../src/agents/replies/plea-form.js';
import { readReply } from '../../src/agents/replies/reply-form.js';
import { reportForm } from '../../src/agents/replies/report-form.js';
import { verdictForm } from '../../src/agents/replies/verdict-form.js';
import { verdictSchema } from '../../src/domain/debate/replies.js';
import { validReply } from '../support/model-server.js';

const SEEDED = { seed: 3, numRuns: 1500 };
const FORMS = [verdictForm, pleaForm, reportForm('risk')];

const meaning = fc.record({
  signal: fc.constantFrom('BUY', 'SELL', 'HOLD'),
  confidence: fc.integer({ min: 2, max: 100 }),
  target: fc.option(fc.double({ min: 1e-9, max: 1e9, noNaN: true })),
});
const json = (fields, indent = 0) => JSON.stringify({ ...validReply('judge'), ...fields }, null, indent);
const NOISE = [
  ...'{}[]":,\'\\/~%-.｛｝：，“”\n ',
  '<think>',
  '</think>',
  '```',
  'null',
  '"signal":',
  '"target":',
  '//',
  '/*',
];
const noise = fc.constantFrom(...NOISE);

test('any valid JSON is read exactly, whatever its text holds', () => {
  const reason = fc
    .string({ unit: fc.oneof(noise, fc.constantFrom('a', '涨', '😀', '7')), maxLength: 30 })
    .map((text) => `<${text}>`);
  fc.assert(
    fc.property(meaning, meaning, reason, fc.nat(2), (final, draft, text, indent) => {
      const reply = `<think>${json(draft)}</think>Here:\n\`\`\`json\n${json({ ...final, reason: text }, indent)}\n\`\`\``;
      expect(readReply(verdictForm, reply).value).toMatchObject({ ...final, reason: text });
    }),
    SEEDED,
  );
});

test('a damaged reply never crashes the reader, nor yields a number or a signal that it does not hold', () => {
  const edit = fc.record({ back: fc.nat(190), cut: fc.nat(3), insert: fc.oneof(noise, fc.constant('')) });
  let usable = 0;
  fc.assert(
    fc.property(meaning, fc.array(edit, { minLength: 1, maxLength: 3 }), (fields, edits) => {
      const reply = edits.reduce((text, { back, cut, insert }) => {
        const at = text.length - back;
        return text.slice(0, at) + insert + text.slice(at + cut);
      }, json(fields));
      const { value } = readReply(verdictForm, reply);
      if (!value) return;
      usable++;
      verdictSchema.parse({ ...value, speaker: 'test' });
      const written = (key) =>
        Number.parseFloat(new RegExp(`${key}\\W*?[:：][\\s"'“”]*(-?[\\d.][\\d.e+-]*)`).exec(reply)?.[1]);
      const confidence = written('confidence');
      expect(value.signal).toBe(fields.signal);
      expect([confidence, Number((confidence * 100).toFixed(4))]).toContain(value.confidence);
      if (value.target !== null) expect(value.target).toBe(written('target'));
    }),
    { ...SEEDED, numRuns: 6000 },
  );
  expect(usable).toBeGreaterThan(300);
});

test('a reply cut short anywhere is unusable', () => {
  const whole = json({ confidence: 85, target: 61_000 });
  for (let length = 0; length < whole.length; length++) {
    expect(readReply(verdictForm, whole.slice(0, length)).problem).toEqual(expect.any(String));
  }
});

test('noise and arbitrary JSON are unusable in every role', () => {
  const text = fc.oneof(fc.string({ unit: noise, maxLength: 60 }), fc.string({ unit: 'binary' }), fc.json());
  fc.assert(
    fc.property(text, (reply) => FORMS.every((form) => typeof readReply(form, reply).problem === 'string')),
    SEEDED,
  );
});
