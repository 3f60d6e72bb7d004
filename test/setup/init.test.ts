import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseEnv } from 'node:util';
import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { collectAnswers } from '../../src/cli/setup/collect-answers.js';
import { envText } from '../../src/cli/setup/env-text.js';
import { init } from '../../src/cli/setup/init.js';
import { loadConfig } from '../../src/config/load-config.js';
import { parseSettings } from '../../src/config/parse-settings.js';
import { scratch, tribunal } from '../support/cli.js';

let folder;
let config;
let env;
let printed;
const run = (flags = {}) => init({ config, dataDir: 'data', yes: true, ...flags });

beforeEach(() => {
  folder = scratch();
  [config, env, printed] = [join(folder, 'config.yaml'), join(folder, '.env'), []];
  vi.spyOn(process.stdout, 'write').mockImplementation((text) => printed.push(text));
});
afterEach(() => {
  vi.restoreAllMocks();
  vi.unstubAllEnvs();
});

it('needs no terminal, and has a flag for every question', async () => {
  const flags = `--symbols eth/usdt,sol/usdt --exchange OKX --market-type perpetual --mode live --capital 2500
    --backend compatible --model a:b#c --base-url https://models.test/v1 --price 0.5,2 --chat telegram
    --timezone Europe/London --language zh --secrets-from-env --json`.split(/\s+/);
  const result = await tribunal(['init', ...flags], { cwd: folder, env: { EXCHANGE_API_KEY: 'hidden#key' } });
  expect(result.json().missingSecrets).toEqual([
    'EXCHANGE_API_SECRET',
    'EXCHANGE_API_PASSWORD',
    'TELEGRAM_BOT_TOKEN',
    'TELEGRAM_CHAT_ID',
  ]);
  const { settings, secrets } = await loadConfig({ config });
  expect(settings).toMatchObject({
    symbols: ['ETH/USDT', 'SOL/USDT'],
    capital: 2500,
    language: 'zh',
    exchange: { id: 'okx', market: 'perpetual', mode: 'live' },
    llm: { backend: 'compatible', model: 'a:b#c', baseUrl: 'https://models.test/v1', price: { input: 0.5, output: 2 } },
    schedule: { timezone: 'Europe/London' },
  });
  expect(secrets.EXCHANGE_API_KEY).toBe('hidden#key');
  expect(result.stdout + result.stderr + readFileSync(config, 'utf8')).not.toContain('hidden');
});

it('writes the defaults, and a .env that only its owner can read', async () => {
  await run();
  expect((await loadConfig({ config })).settings).toEqual(parseSettings({}));
  expect(statSync(env).mode & 0o777).toBe(0o600);
  expect(readdirSync(folder).sort()).toEqual(['.env', 'config.yaml']);
});

it('copies no key from the environment unless told to', async () => {
  vi.stubEnv('OPENAI_API_KEY', 'hidden');
  await run({ backend: 'openai', model: 'gpt-6-luna' });
  expect(readFileSync(env, 'utf8')).not.toContain('OPENAI_API_KEY');
  expect(printed.join()).not.toContain('Fill in');
});

it('leaves an existing config alone, and keeps every value of .env even when forced', async () => {
  const mine = '# mine\r\nOPENAI_API_KEY=old\r\nOTHER=1';
  writeFileSync(config, 'capital: 7');
  writeFileSync(env, mine);
  await expect(run()).rejects.toThrow('--force');
  expect([readFileSync(config, 'utf8'), readFileSync(env, 'utf8')]).toEqual(['capital: 7', mine]);

  vi.stubEnv('OPENAI_API_KEY', 'new');
  await run({ force: true, secretsFromEnv: true, backend: 'openai', model: 'gpt-6-luna', chat: 'slack' });
  expect(readFileSync(env, 'utf8')).toBe(`${mine}\nSLACK_WEBHOOK_URL=\n`);
  expect(statSync(env).mode & 0o777).toBe(0o600);
});

it.each([
  [{ mode: 'live' }, '--capital is needed'],
  [{ mode: 'real' }, '--mode: must be one of paper, demo, live'],
  [{ mode: 'live', capital: '1,000' }, '--capital: must be a plain amount'],
  [{ mode: 'live', capital: '1.000' }, '--capital: must be a plain amount'],
  [{ mode: 'demo', exchange: 'kraken' }, 'binance, okx, bybit'],
  [{ symbols: 'BTC' }, 'BASE/QUOTE'],
  [{ symbols: 'BTC/USDT ETH/EUR' }, 'one quote currency'],
  [{ timezone: 'CST' }, 'IANA zone'],
  [{ backend: 'openai' }, '--model is needed'],
  [{ backend: 'groq', model: 'm' }, '--price is needed'],
  [{ backend: 'compatible', model: 'm' }, '--base-url is needed'],
  [{ model: 'm' }, '--model needs a --backend'],
])('writes nothing for %j, and says why', async (flags, message) => {
  await expect(run(flags)).rejects.toThrow(message);
  expect(readdirSync(folder)).toEqual([]);
});

it('writes no config when .env cannot be used', async () => {
  mkdirSync(env);
  await expect(run()).rejects.toThrow('.env is a folder');
  expect(existsSync(config)).toBe(false);
});

it('leaves a .env alone that it could not write back unchanged', async () => {
  const bytes = Buffer.from('\ufeffKEY=1', 'utf16le');
  writeFileSync(env, bytes);
  await expect(run()).rejects.toThrow('Save it as UTF-8');
  expect(readFileSync(env)).toEqual(bytes);
});

it('asks only what the flags and earlier answers leave open', async () => {
  const asked = [];
  const flags = { symbols: 'BTC/USDT', exchange: 'bybit', marketType: 'spot', backend: 'ollama', language: 'en' };
  const answers = await collectAnswers(flags, async ({ message, fallback }) => {
    asked.push(message);
    return fallback ?? 'qwen3';
  });
  expect(asked).toEqual(['Mode', 'Model', 'Send messages to', 'Time zone of the schedule']);
  expect(answers).toMatchObject({ mode: 'paper', model: 'qwen3' });
});

it.each(['a#b', "it's #1", '"quoted"', ' padded ', '$&$1', 'back\\nslash', '密码'])(
  'keeps the secret %j as typed',
  (value) => {
    expect(parseEnv(envText('KEY=\nLAST=1\n', { KEY: value }))).toEqual({ KEY: value, LAST: '1' });
  },
);

it('refuses a secret that would add a line', () => {
  expect(() => envText(undefined, { KEY: 'a\nOTHER=b' })).toThrow('KEY holds characters');
});
