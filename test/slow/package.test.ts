import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { releasedFolder } from '../store/released.js';
import { writeCandles } from '../support/cli.js';
import { trendingMarket } from '../support/context.js';

const project = mkdtempSync(join(tmpdir(), 'tribunal-package-'));
const home = join(project, 'node_modules/trading-tribunal');
const node = (...args) => execFileSync(process.execPath, args, { cwd: project, encoding: 'utf8', stdio: 'pipe' });
let files;
let tribunal;

// The tarball is unpacked beside its declared dependencies and nothing else, as npm would, but with no registry.
beforeAll(() => {
  const packed = execFileSync('npm', ['pack', '--json', '--ignore-scripts', '--pack-destination', project], {
    encoding: 'utf8',
  });
  const [{ filename, files: listed }] = Object.values(JSON.parse(packed));
  files = listed.map(({ path }) => path);
  mkdirSync(home, { recursive: true });
  execFileSync('tar', ['-xzf', join(project, filename), '-C', home, '--strip-components=1']);
  const { dependencies, optionalDependencies, bin } = JSON.parse(readFileSync(join(home, 'package.json'), 'utf8'));
  for (const name of Object.keys({ ...dependencies, ...optionalDependencies }))
    symlinkSync(resolve('node_modules', name), join(project, 'node_modules', name));
  tribunal = (...args) => node(join(home, bin.tribunal), ...args);
  writeCandles(join(project, 'candles.csv'), trendingMarket().candles);
});
afterAll(() => rmSync(project, { recursive: true, force: true }));

describe('the packed package', () => {
  it('carries the state machine, prompts, knowledge and web files, and no CDK', () => {
    expect(files).toEqual(
      expect.arrayContaining(['statemachines/debate.asl.json', 'prompts/judge.md', 'dist/web/app.js', 'LICENSE']),
    );
    expect(files.some((file) => file.startsWith('knowledge/onchain/'))).toBe(true);
    expect(files.filter((file) => /^(infra|test|src)\/|cdk/.test(file))).toEqual([]);
  });

  it('runs the demo, a debate and a backtest with its report', () => {
    expect(tribunal('demo')).toMatch(/EXIT long/);
    expect(JSON.parse(tribunal('debate', '--market', 'candles.csv', '--json')).status).toBe('decided');
    const { metrics } = JSON.parse(
      tribunal('backtest', '--market', 'candles.csv', '--report', 'report.html', '--json'),
    );
    expect(metrics.returnPct).toBeGreaterThan(0);
    expect(existsSync(join(project, 'report.html'))).toBe(true);
  });

  it("imports the earlier release's data folder", () => {
    const { positions } = JSON.parse(tribunal('status', '--data-dir', releasedFolder(), '--json'));
    expect(positions).toMatchObject([{ symbol: 'BTC/USDT', stopRests: true }]);
  });

  it.each(['libsql', 'classic-level'])('says how to get %s back after --omit=optional', (name) => {
    const link = join(project, 'node_modules', name);
    rmSync(link);
    onTestFinished(() => symlinkSync(resolve('node_modules', name), link));
    expect(() => tribunal('status', '--data-dir', releasedFolder())).toThrow(
      new RegExp(`error: The package ${name} cannot be loaded .*--include=optional`),
    );
  });

  it('gives a library that a strict project can compile and run', () => {
    writeFileSync(
      join(project, 'main.mts'),
      `import { TradingOrchestrator } from 'trading-tribunal';
      const result = await new TradingOrchestrator({ backend: 'rules' }).analyze('BTC?', { context: { rsi: 25, close: 100 } });
      // @ts-expect-error The result is typed, so a wrong name does not compile.
      result.phase_5;
      const votes: number = result.phase_4_decision.vote_count.HOLD;
      console.log(typeof votes, result.phase_3_debate);`,
    );
    node(
      resolve('node_modules/typescript/bin/tsc'),
      '--strict',
      '--module',
      'nodenext',
      '--target',
      'es2022',
      'main.mts',
    );
    expect(node('main.mjs')).toBe('number null\n');
  });
});
