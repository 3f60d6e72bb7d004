import { describe, expect, it } from 'vitest';
import { checkDeployable } from '../../infra/operations/check-deployable.js';
import { MemoryStore } from '../../src/adapters/memory/memory-store.js';
import { parseSettings } from '../../src/config/parse-settings.js';
import { NEW_ACCOUNT } from '../../src/domain/account/account.js';
import { NEW_SYMBOL_STATE } from '../../src/domain/orders/symbol-state.js';
import { ACCOUNT, ACCOUNT_KEY } from '../../src/ports/collections.js';
import { refuseHarmfulChange } from '../../src/wiring/accounts.js';
import { accountKeyOf, installationOf } from '../../src/wiring/core.js';
import { openPosition } from '../support/positions.js';

describe('a change of settings', () => {
  const earlier = { capital: 1000, symbols: ['BTC/USDT', 'ETH/USDT'], exchange: { id: 'okx', mode: 'live' } };
  const position = { positions: { 'BTC/USDT': openPosition() } };
  const order = { symbols: { 'BTC/USDT': { ...NEW_SYMBOL_STATE, order: { symbol: 'BTC/USDT' } } } };

  async function tableWith(open, exchange = earlier.exchange) {
    const stores = {};
    const table = { storeFor: (key) => (stores[key] ??= new MemoryStore()) };
    const key = accountKeyOf(await installationOf(table), parseSettings({ ...earlier, exchange }).exchange);
    await table.storeFor(key).set(ACCOUNT, ACCOUNT_KEY, { ...NEW_ACCOUNT, ...open });
    return table;
  }
  const change = async (table, next) =>
    refuseHarmfulChange(await table, next && parseSettings({ ...earlier, ...next }), 'Close it.');

  it.each([
    [{ symbols: ['ETH/USDT'] }, 'no longer list the symbol'],
    [{ exchange: { id: 'bybit', mode: 'live' } }, 'switch to bybit spot live'],
    [{ exchange: { id: 'okx', mode: 'live', market: 'perpetual' } }, 'switch to okx perpetual live'],
    [{ exchange: { id: 'okx', mode: 'paper' } }, 'switch to okx spot paper'],
    [null, 'nothing would look after it'],
  ])('to %j is refused while a position or an order is open', async (next, reason) => {
    await expect(change(tableWith(position), next)).rejects.toThrow(
      new RegExp(`okx spot live account has a position in BTC/USDT.*${reason}`),
    );
    await expect(change(tableWith(order), next)).rejects.toThrow('an unresolved order in BTC/USDT');
    await expect(change(tableWith({}), next)).resolves.toBeUndefined();
  });

  it('is allowed when the open symbol stays, or when the position is on paper', async () => {
    await expect(
      change(tableWith(position), { symbols: ['BTC/USDT', 'SOL/USDT'], capital: 5 }),
    ).resolves.toBeUndefined();
    await expect(change(tableWith(position, { id: 'okx', mode: 'paper' }), null)).resolves.toBeUndefined();
  });

  it('is refused when an account cannot be read', async () => {
    const table = await tableWith({});
    const broken = {
      storeFor: (key) =>
        key.endsWith('#demo') ? { get: () => Promise.reject(new Error('throttled')) } : table.storeFor(key),
    };
    await expect(change(broken, {})).rejects.toThrow('throttled');
  });
});

describe('a deploy', () => {
  const compatible = (baseUrl) => ({
    llm: { backend: 'compatible', model: 'm', baseUrl, price: { input: 1, output: 1 } },
  });

  it.each([
    [{}, 'us-east-1', 'binance refuses calls from us-east-1'],
    [{ exchange: { id: 'bybit' } }, 'cn-north-1', 'bybit refuses calls from cn-north-1'],
    [
      { llm: { roles: { judge: { backend: 'ollama', model: 'qwen3' } } } },
      'eu-west-1',
      /ollama\/qwen3 is at .*:11434, a loopback/,
    ],
    [compatible('http://[::1]:8000/v1'), 'eu-west-1', 'cannot reach'],
    [compatible('http://192.168.1.20:8000/v1'), 'eu-west-1', 'cannot reach'],
    [compatible('http://gpu-box.local/v1'), 'eu-west-1', 'cannot reach'],
    [{ knowledge: { embeddings: { backend: 'ollama', model: 'm' } } }, 'eu-west-1', 'knowledge.embeddings is at'],
    [{ feeds: { rss: { urls: ['http://localhost/feed'] } } }, 'eu-west-1', 'feeds.rss is at localhost'],
    [{ capital: 100, exchange: { mode: 'live' } }, 'eu-west-1', 'needs aws.alarmEmail'],
  ])('of %j to %s is refused', (settings, region, message) => {
    expect(() => checkDeployable(parseSettings(settings), region)).toThrow(message);
  });

  it.each([
    [{}, 'ap-northeast-1'],
    [{ exchange: { id: 'kraken' } }, 'us-east-1'],
    [compatible('https://models.example.com/v1'), 'ap-northeast-1'],
  ])('of %j to %s goes ahead', (settings, region) => {
    expect(() => checkDeployable(parseSettings(settings), region)).not.toThrow();
  });
});
