import { describe, expect, it } from 'vitest';
import { schedulerExpressions } from '../../infra/scheduler-cron.js';
import { executionName } from '../../src/adapters/aws/names.js';
import { parseSettings } from '../../src/config/parse-settings.js';
import { sightMajorNews } from '../../src/domain/triggers/major-news.js';
import { sightDeviation, sightSpike } from '../../src/domain/triggers/price-moves.js';
import { sightReview } from '../../src/domain/triggers/review-due.js';
import { windowTriggers } from '../../src/domain/triggers/stagger.js';
import { advanceWatch, NEW_WATCH } from '../../src/domain/triggers/watch.js';

const MINUTE = 60_000;
const settings = parseSettings({});
const at = (clock) => Date.parse(`2026-06-01T${clock}Z`);
const position = { id: '20260601-001', symbol: 'BTC/USDT', side: 'long', entryPrice: '100' };

/** The minutes at which a trigger fires, for prices given as `minute: price`. */
function firings(prices) {
  let watch = NEW_WATCH;
  return Object.entries(prices).flatMap(([minute, price]) => {
    watch = advanceWatch(
      { ...watch, outbox: [] },
      sightDeviation(settings, position, price),
      settings,
      minute * MINUTE,
    );
    return watch.outbox.map(() => Number(minute));
  });
}

describe('a price deviation', () => {
  it.each([
    ['never at exactly 5%', { 0: 105, 1: 95 }, []],
    ['once while the price stays 6% away', { 0: 106, 1: 106, 500: 106.5, 9000: 106 }, [0]],
    ['once while the price hovers at the line', { 0: 105.1, 300: 104.9, 301: 105.1, 900: 104.2, 901: 106 }, [0]],
    ['again after a real return', { 0: 106, 300: 103, 301: 106 }, [0, 301]],
    ['at the end of the cooldown for a crossing within it', { 0: 106, 5: 100, 10: 106, 239: 106, 240: 106 }, [0, 240]],
    ['for the other side too', { 0: 106, 300: 94 }, [0, 300]],
  ])('fires %s', (_, prices, minutes) => expect(firings(prices)).toEqual(minutes));
});

describe('a price spike', () => {
  const minutes = (...closes) => closes.map((close) => ({ low: close, high: close, close }));
  it.each([
    [minutes(100, 101, 102.9), undefined],
    [minutes(100, 101, 103), 'risen'],
    [minutes(100, 102, 98.9), 'fallen'],
    [minutes(100, 100.5), null],
    [[], undefined],
  ])('reads %j as %s', (candles, mark) => {
    const [sighting] = sightSpike(settings, 'BTC/USDT', candles);
    expect(sighting && (sighting.crossing?.mark ?? null)).toBe(mark);
  });

  it('shares one run with a deviation that comes in the same minute', () => {
    const sightings = [
      ...sightDeviation(settings, position, 106),
      ...sightSpike(settings, 'BTC/USDT', minutes(100, 106)),
    ];
    const watch = advanceWatch(NEW_WATCH, sightings, settings, 0);
    expect(watch.outbox).toMatchObject([
      { kind: 'price_deviation', question: expect.stringMatching(/above the entry.*risen 6.0%/) },
    ]);
    expect(advanceWatch(watch, sightings, settings, MINUTE)).toBe(watch);
  });
});

describe('major news', () => {
  const now = at('10:00');
  const event = (...stories) => {
    const headlines = stories.map(([source, title, minutesAgo = 5]) => ({
      source,
      title,
      time: now - minutesAgo * MINUTE,
    }));
    return sightMajorNews(settings, 'BTC/USDT', headlines, now)[0].crossing?.mark ?? null;
  };
  it.each([
    ['a hack', ['A', 'Binance hacked overnight'], ['B', '$1bn in BTC stolen from hot wallets']],
    ['a halt', ['A', 'Coinbase halts all withdrawals'], ['B', '币安暂停提币']],
    ["a regulator's ruling", ['A', 'SEC approves spot Bitcoin funds'], ['B', 'SEC finally approves ETFs']],
    [null, ['A', 'Binance hacked overnight'], ['a', 'More BTC stolen than first thought']],
    [null, ['A', 'Binance hacked overnight'], ['B', 'India bans Bitcoin']],
    [null, ['A', 'Binance hacked overnight'], ['B', 'BTC stolen from hot wallets', 61]],
    [null, ['A', 'Could Bitcoin be hacked'], ['B', 'Was Binance hacked?']],
    [null, ['A', 'Bitcoin hackathon opens'], ['B', 'Bank adds Bitcoin at its hackathon']],
    [null, ['A', 'Bitcoin plunges 8%'], ['B', 'BTC crashes below support']],
  ])('finds %s in %j and %j', (expected, ...stories) => expect(event(...stories)).toBe(expected));
});

describe('a review', () => {
  const fires = (due, now, held, trigger = 'schedule') =>
    sightReview(settings, 'BTC/USDT', { dueAt: at(due), trigger }, held, at(now)).length > 0;
  it.each([
    ['fires when it is due', true, '02:00', '02:00', false],
    ['waits until it is due', false, '02:00', '01:59', true],
    ['follows a review while a position is open', true, '02:00', '02:01', true, 'review_due'],
    ['never follows a review on a flat account', false, '02:00', '02:01', false, 'review_due'],
    ['gives way to a window that is about to start', false, '03:50', '03:50', true],
    ['gives way to a window that has just started', false, '04:01', '04:01', true],
    ['still reviews a position after a window that skipped the debate', true, '04:01', '04:20', true],
    ['leaves a flat symbol to the window that has passed', false, '04:01', '04:20', false],
  ])('%s', (_, expected, ...args) => expect(fires(...args)).toBe(expected));
});

it('spreads the most symbols over less than an hour, each with a name that Step Functions accepts', () => {
  const symbols = Array.from(
    { length: 100 },
    (_, index) => `${'币'.repeat(index % 10)}${'龙虎'[index % 2]}${Math.floor(index / 10)}/USDT`,
  );
  const triggers = windowTriggers(parseSettings({ symbols, schedule: { staggerSeconds: 300 } }), symbols, 0, 0);
  expect(triggers.at(-1).startAt).toBe('1970-01-01T00:49:30Z');
  const names = new Set(triggers.map(({ key }) => executionName(key)));
  expect(names.size).toBe(100);
  for (const name of [...names, executionName('x'.repeat(200))]) expect(name).toMatch(/^[\w-]{1,80}$/);
});

it.each([
  ['0 8,12,16,20 * * *', ['cron(0 8,12,16,20 * * ? *)']],
  ['0 */8 * * *', ['cron(0 0,8,16 * * ? *)']],
  ['30 9 * * 1-5', ['cron(30 9 ? * 2-6 *)']],
  ['0 0 * * 6,7', ['cron(0 0 ? * 1,7 *)']],
  ['5/20 9-17 1,15 jan-mar *', ['cron(5,25,45 9-17 1,15 1-3 ? *)']],
  ['0 0 1 * MON', ['cron(0 0 1 * ? *)', 'cron(0 0 ? * 2 *)']],
])("says %s in Scheduler's dialect", (line, expressions) => expect(schedulerExpressions(line)).toEqual(expressions));
