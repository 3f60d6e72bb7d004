import { describe, expect, it } from 'vitest';
import { consensusOf } from '../../src/domain/debate/consensus.js';
import { checkFacts } from '../../src/domain/debate/fact-check.js';
import { summarise } from '../../src/domain/debate/summary.js';

const plea = (...evidence) => ({
  confidence: 90,
  speaker: 'test',
  arguments: evidence.map((cited) => ({ claim: 'claim', evidence: cited })),
});

describe('the fact check', () => {
  it.each([
    [58, 58.34, true],
    [58.3, 58.34, true],
    [58, 58.5, true],
    [28, 58, false],
    [60, 58, false],
    [58.4, 58.34, false],
    [116_000, 116_010.6, true],
    [116_010, 116_010.6, true],
    [100_000, 116_010.6, false],
    [120_000, 116_010.6, false],
    [2.65e11, 2.64558e11, true],
    [0.01, 0.0102, true],
    [0.1, 0.01, false],
    [-3.2, 3.2, false],
    [0, 0.4, false],
    [0, 0, true],
  ])('takes %d for %d: %s', (value, actual, verified) => {
    expect(checkFacts(plea([{ fact: 'rsi', value }]), { rsi: actual }).arguments[0].verified).toBe(verified);
  });

  it('shrinks confidence to the verified share, and verifies no unknown or missing citation', () => {
    const checked = checkFacts(plea([{ fact: 'rsi', value: 58 }], [{ fact: 'constructor', value: 1 }], []), {
      rsi: 58,
    });
    expect(checked.arguments.map(({ verified }) => verified)).toEqual([true, false, false]);
    expect(checked).toMatchObject({ confidence: 30, statedConfidence: 90 });
  });
});

describe('the consensus', () => {
  const votes = (text) =>
    [...text].map((letter) =>
      letter === '-'
        ? { absent: 'no data' }
        : { recommendation: { B: 'BUY', S: 'SELL', H: 'HOLD' }[letter], confidence: letter === 'B' ? 80 : 50 },
    );

  it.each([
    ['BBB--', 'BUY', false, 80],
    ['BBS--', 'BUY', true, 70],
    ['BBSSH', 'HOLD', true, 62],
    ['BBHH-', 'HOLD', true, 65],
    ['SSSBH', 'SELL', true, 56],
    ['-----', 'HOLD', false, 0],
  ])('of %s is %s', (text, recommendation, conflicting, confidence) => {
    expect(consensusOf(votes(text))).toMatchObject({ recommendation, conflicting, confidence });
  });
});

describe('the regime signal', () => {
  it.each([
    ['TRENDING', 30, 1, 70, 50, 0.72],
    ['TRENDING', 30, -1, 70, 50, -0.48],
    ['TRENDING', 60, 1, 90, 10, 1],
    ['TRENDING', 40, 1, 46.7, 23.3, 0.987],
    ['RANGING', 15, 1, 70, 50, null],
  ])('in %s at ADX %d, direction %d, bull %d, bear %d is %s', (name, adx, direction, bull, bear, expected) => {
    const side = (confidence) => ({ confidence, arguments: [] });
    expect(summarise(side(bull), side(bear), { name, adx, direction }, 'en').regimeSignal).toBe(expected);
  });
});
