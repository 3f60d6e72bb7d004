import { readFileSync } from 'node:fs';
import Papa from 'papaparse';
import { describe, expect, it } from 'vitest';
import { ReplayClock } from '../../src/adapters/clock/clocks.js';
import { readMarket } from '../../src/adapters/files/market-folder.js';
import { ReplayMarket } from '../../src/adapters/replay/replay-market.js';
import { parseSettings } from '../../src/config/parse-settings.js';
import { readIndicators } from '../../src/domain/market/indicators.js';
import { detectRegime } from '../../src/domain/market/regime.js';
import { scratch, tribunal, writeConfig } from '../support/cli.js';
import { startModelServer } from '../support/model-server.js';
import { realData } from '../support/real-data.js';

describe.runIf(realData)('on real BTC candles', () => {
  it('the regime and the indicators agree with TA-Lib at 120 times, in a replay and from 500 candles', async () => {
    const text = readFileSync(`${realData}/btc-4h-reference.csv`, 'utf8');
    const rows = Papa.parse(text, { header: true, skipEmptyLines: true }).data;
    const clock = new ReplayClock(0);
    const market = new ReplayMarket(
      new Map([['BTC/USDT', await readMarket(`${realData}/btc/candles.csv`)]]),
      '4h',
      clock,
    );
    expect(rows).toHaveLength(120);
    for (const { as_of, regime, ...expected } of rows) {
      clock.time = Date.parse(as_of);
      const live = readIndicators((await market.candles('BTC/USDT', 0, clock.time)).slice(-500), '4h');
      for (const { facts } of [await market.reading('BTC/USDT'), live]) {
        expect(detectRegime(facts, parseSettings({}).regime).name, as_of).toBe(regime);
        for (const [name, value] of Object.entries(expected)) {
          expect(Math.abs(facts[name] - Number(value)), `${name} at ${as_of}`).toBeLessThan(0.0052);
        }
      }
    }
  });

  it('under the table, a BUY at 72 with a target 12% up opens a paper long with a 3% stop', async () => {
    const cwd = scratch();
    const server = await startModelServer({ replies: { judge: { signal: 'BUY', confidence: 72, target: 129_931 } } });
    writeConfig(cwd, { llm: server.llm, risk: { profile: 'table' } });
    const args = ['debate', 'BTC/USDT', '--market', `${realData}/btc`, '--at', '2025-07-11T00:00:00Z', '--json'];
    const { action, usage, id } = (await tribunal(args, { cwd })).json();
    await server.close();
    expect({ id, calls: usage.calls, ...action }).toMatchObject({
      id: '20250711-001',
      calls: 8,
      kind: 'enter',
      side: 'long',
    });
    expect(1 - action.stop / action.price).toBeCloseTo(0.03, 3);
  });
});
