import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { loadConfig } from '../../src/config/load-config.js';
import { scratch, tribunal } from '../support/cli.js';

function load(text, env = '') {
  const folder = scratch();
  writeFileSync(join(folder, 'config.yaml'), text);
  writeFileSync(join(folder, '.env'), env);
  return loadConfig({ config: join(folder, 'config.yaml') });
}

describe('config.yaml', () => {
  it.each(['', '# nothing yet\n', 'llm:\n  # model: x\n', '\uFEFFsymbols: [btc/usdt]\r\n'])(
    'reads %j as the safe defaults',
    async (text) => {
      expect((await load(text)).settings).toMatchObject({
        symbols: ['BTC/USDT'],
        capital: 10_000,
        exchange: { id: 'binance', mode: 'paper' },
        llm: { backend: 'rules' },
      });
    },
  );

  it.each([
    ['symbol: [BTC/USDT]', /unknown key "symbol". Did you mean "symbols"\?/],
    ['debate: { revison: true }', /Did you mean "debate.revision"\?/],
    ['llm: { roles: { juge: { model: x } } }', /Did you mean "llm.roles.judge"\?/],
    ['llm: { roles: { judge: { modle: x } } }', /Did you mean "llm.roles.judge.model"\?/],
    ['llm: { baseURL: "http://localhost" }', /Did you mean "llm.baseUrl"\?/],
    ['llm: { apiKey: sk-123 }', /Secrets belong in the environment/],
    ['exchange: { mode: real }', /exchange.mode: .*"paper"/],
    ['exchange: { mode: live }', /capital: must be stated/],
    ['symbols: [BTCUSDT]', /symbols.0: must be written BASE\/QUOTE/],
    ['symbols: [BTC/USDT, ETH/BTC]', /one quote currency/],
    ['risk: { allocationPct: { ETH/USDT: 50 } }', /not among the symbols/],
    ['capital: .inf', /capital/],
    ['capital: 1\ncapital: 2', /not valid YAML.*line 2/],
    ['a: &a [*a]', /config.yaml/],
    ['- just\n- a list', /the settings: .*expected object/],
  ])('refuses %j', async (text, message) => {
    await expect(load(text)).rejects.toThrow(message);
  });

  it('never repeats a line that may hold a key', async () => {
    const error = await load('llm: { apiKey: sk-123').catch((thrown) => thrown);
    expect(error.message).toMatch(/not valid YAML/);
    expect(error.message).not.toContain('sk-123');
  });

  it('names a file that is missing', async () => {
    await expect(loadConfig({ config: 'nowhere.yaml' })).rejects.toThrow(/no settings file at nowhere.yaml/);
  });

  it('takes secrets from .env, and lets the environment win', async () => {
    const { secrets } = await load('', '\uFEFFGROQ_API_KEY="abc"\r\nAWS_REGION=elsewhere\r\n');
    expect([secrets.GROQ_API_KEY, secrets.AWS_REGION]).toEqual(['abc', process.env.AWS_REGION]);
  });
});

describe('config.example.yaml', () => {
  it('shows only defaults', async () => {
    expect((await loadConfig({ config: 'config.example.yaml' })).settings).toEqual((await load('')).settings);
  });
});

describe('files as people save them', () => {
  it.each([
    'A=1\n  \nMY_KEY=k\n',
    '```\nMY_KEY=k\n```',
    '\tMY_KEY=k\t\r\n',
    Buffer.from('\ufeffMY_KEY=k\r\n', 'utf16le'),
  ])('finds the key in .env %#', async (env) => expect((await load('', env)).secrets.MY_KEY).toBe('k'));

  it('reads settings that PowerShell wrote', async () => {
    expect((await load(Buffer.from('\ufeffcapital: 500\r\n', 'utf16le'))).settings.capital).toBe(500);
  });

  it('passes over a folder named .env', async () => {
    const folder = scratch();
    mkdirSync(join(folder, '.env'));
    writeFileSync(join(folder, 'config.yaml'), 'capital: 500');
    expect((await loadConfig({ config: join(folder, 'config.yaml') })).settings.capital).toBe(500);
  });

  it('does not run on the defaults beside a config.yml', async () => {
    const cwd = scratch();
    writeFileSync(join(cwd, 'config.yml'), 'capital: 500');
    expect((await tribunal(['status'], { cwd })).stderr).toContain('Rename config.yml to config.yaml');
  });
});
