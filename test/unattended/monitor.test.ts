import { describe, expect, it } from 'vitest';
import { ExchangeError } from '../../src/domain/errors.js';
import { silenceAlarm } from '../../src/local/scheduler-silence.js';
import { runDirect } from '../../src/steps/cycle/direct-runner.js';
import { watchMarket } from '../../src/steps/monitor/watch-market.js';
import { reportMissedWindows, startDueWindow } from '../../src/steps/monitor/windows.js';
import { readAccount } from '../../src/steps/trading/account-item.js';
import { TREND_TIME, testContext, withJudge } from '../support/context.js';

const MINUTE = 60_000;

function recordingSink() {
  const sent = [];
  return { sent, send: async (triggers) => void sent.push(...triggers) };
}

async function withPositions(symbols) {
  const context = withJudge(
    testContext({ settings: { symbols, risk: { profile: 'table' }, triggers: { priceSpike: { enabled: false } } } }),
  );
  for (const symbol of symbols) await runDirect(context, { kind: 'manual', symbol, execute: false });
  const { positions } = await readAccount(context.store);
  expect(Object.keys(positions)).toEqual(symbols);
  return { context, positions };
}

describe('the market monitor', () => {
  it('takes the target of one symbol while another cannot be reconciled, and of one that is no longer configured', async () => {
    const { context, positions } = await withPositions(['BTC/USDT', 'ETH/USDT']);
    context.market.showPrice('ETH/USDT', positions['ETH/USDT'].target * 1.01);
    const exchange = Object.create(context.exchange);
    for (const method of ['send', 'cancel', 'holding', 'openOrders'])
      exchange[method] = (...args) => context.exchange[method](...args);
    exchange.lookup = (order) =>
      order.symbol === 'BTC/USDT' ? Promise.reject(new ExchangeError('down')) : context.exchange.lookup(order);

    const pass = await watchMarket(
      { ...context, exchange, settings: { ...context.settings, symbols: ['BTC/USDT'] } },
      recordingSink(),
    );
    expect(pass.failures).toEqual(['BTC/USDT: down']);
    expect(context.notices.filter(({ kind }) => kind === 'closed')).toMatchObject([
      { trade: { symbol: 'ETH/USDT', exitReason: 'target' } },
    ]);
  });

  it('keeps a trigger that could not be sent, even after the price has come back, and sends it once', async () => {
    const { context, positions } = await withPositions(['BTC/USDT']);
    context.market.showPrice('BTC/USDT', Number(positions['BTC/USDT'].entryPrice) * 1.06);
    const { failures } = await watchMarket(context, { send: () => Promise.reject(new Error('no bus')) });
    expect(failures).toEqual(['Triggers: no bus']);

    context.market.showPrice('BTC/USDT');
    const sink = recordingSink();
    await watchMarket(context, sink);
    await watchMarket(context, sink);
    expect(sink.sent).toMatchObject([{ kind: 'price_deviation', symbol: 'BTC/USDT' }]);
  });

  it('gives two passes that overlap the same key for one crossing', async () => {
    const { context, positions } = await withPositions(['BTC/USDT']);
    context.market.showPrice('BTC/USDT', Number(positions['BTC/USDT'].entryPrice) * 1.06);
    const sink = recordingSink();
    const later = { ...context, clock: { now: () => context.clock.now() + 500, sleep: async () => {} } };
    await Promise.all([watchMarket(context, sink), watchMarket(later, sink)]);
    expect(new Set(sink.sent.map(({ key }) => key)).size).toBe(1);
  });
});

describe('a monitor on one machine', () => {
  /** One pass a minute, which is clean (`.`) or fails (`x`). Returns what the chat is told, by minute. */
  function toldDuring(passes) {
    const context = testContext();
    const alarm = silenceAlarm(context);
    return [...passes].flatMap((pass, minute) => {
      context.clock.time = TREND_TIME + minute * MINUTE;
      alarm(pass === 'x' ? ['BTC/USDT: down'] : []);
      return context.notices.splice(0).map(({ text, message }) => [minute, text ?? message]);
    });
  }

  it('tells the chat once after ten minutes without a clean pass, and when it works again', () => {
    expect(toldDuring('.xxxxxxxxxxxxxx..xxxxxxxxxx')).toEqual([
      [10, expect.stringMatching(/no clean pass for 10 minutes.*\nBTC\/USDT: down$/)],
      [15, 'The monitor is working again.'],
      [26, expect.stringContaining('no clean pass')],
    ]);
  });

  it('tells it nothing of shorter outages', () => {
    expect(toldDuring('.xxxxxxxxx.xxxxxxxxx.')).toEqual([]);
  });
});

describe('windows', () => {
  /** Looks at each of the minutes after midnight UTC, as `tribunal run` does. */
  async function look(minutes, context = testContext()) {
    const sink = recordingSink();
    for (const minute of minutes) {
      context.clock.time = TREND_TIME + minute * MINUTE;
      await startDueWindow(context, sink);
      await reportMissedWindows(context);
    }
    return {
      started: sink.sent.map(({ key }) => key.slice(-13, -8)),
      missed: context.notices.map(({ message }) => message),
      context,
    };
  }

  it('owes none from before the first start, and starts each once', async () => {
    expect(await look([5, 239, 240, 241, 300, 480, 600])).toMatchObject({ started: ['04:00', '08:00'], missed: [] });
  });

  it('catches up after a short outage', async () => {
    expect(await look([200, 269, 300])).toMatchObject({ started: ['04:00'], missed: [] });
  });

  it('reports the windows of a long outage in one alert, and does not run them', async () => {
    expect(await look([200, 800, 801])).toMatchObject({
      started: [],
      missed: [expect.stringMatching(/^3 windows from .*T04:00.* to .*T12:00/)],
    });
  });

  it('reports nothing for the past of a new schedule', async () => {
    const { context } = await look([5]);
    const changed = {
      ...context,
      settings: { ...context.settings, schedule: { ...context.settings.schedule, cron: '0 * * * *' } },
    };
    expect(await look([200, 240], changed)).toMatchObject({ started: ['04:00'], missed: [] });
  });
});
