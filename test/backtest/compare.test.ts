import { mean, sampleStandardDeviation } from 'simple-statistics';
import { describe, expect, it } from 'vitest';
import { simulatedMarket } from '../../src/adapters/replay/simulated-market.js';
import { differenceOf } from '../../src/backtest/bootstrap.js';
import { methodsOf, withConfig, withModel } from '../../src/backtest/contenders.js';
import { parseSettings } from '../../src/config/parse-settings.js';
import { modelChoices } from '../../src/domain/models/choice.js';
import { runComparison, seeingAdvocates } from '../support/backtests.js';
import { verdictOf } from '../support/context.js';

const walk = (seed, days, timeframe = '4h') => simulatedMarket({ seed, timeframe, phases: [{ days, driftPct: 0 }] });
const verdicts = ({ differences }) => Object.fromEntries(differences.map(({ against, verdict }) => [against, verdict]));

it('finds an edge that was planted in the debate', async () => {
  const market = walk(1, 600);
  const comparison = await runComparison(market, seeingAdvocates(market));
  expect(verdicts(comparison)).toEqual({
    'judge alone': 'better',
    "analysts' vote": 'better',
    'buy and hold': 'better',
  });
  expect(comparison.method.intervalPct).toBe(98.33);
  expect(comparison.conclusion).toContain('by more than luck would explain');
});

it('measures the debate against cash when a rival never trades', async () => {
  const market = walk(1, 300);
  const idleAlone = (committee) => {
    const seeing = seeingAdvocates(market)(committee);
    return {
      ...seeing,
      judge: async (briefing, hearing) =>
        hearing.debate ? seeing.judge(briefing, hearing) : verdictOf(briefing, { signal: 'HOLD' }),
    };
  };
  const { contenders, differences } = await runComparison(market, idleAlone);
  expect(differences[0]).toMatchObject({ verdict: 'better', sharpe: { estimate: contenders[0].metrics.sharpe } });
});

it('claims nothing from a short period, however good it looks', async () => {
  const market = walk(1, 100);
  const comparison = await runComparison(market, seeingAdvocates(market));
  expect(new Set(Object.values(verdicts(comparison)))).toEqual(new Set(['too_little_data']));
  expect(comparison.conclusion).toContain('could be luck');
});

describe('the bootstrap', () => {
  const returns = walk(2, 1000, '1d').candles.map(({ open, close }) => close / open - 1);
  const cash = returns.map(() => 0);

  it('agrees with the textbook interval on independent returns', () => {
    const { annualReturnPct, sharpe } = differenceOf(returns, cash, 0.05);
    const error = sampleStandardDeviation(returns) / Math.sqrt(returns.length);
    expect(annualReturnPct.estimate).toBeCloseTo(36_500 * mean(returns), 2);
    expect((annualReturnPct.high - annualReturnPct.low) / (36_500 * 2 * 1.96 * error)).toBeCloseTo(1, 0.5);
    expect((sharpe.high - sharpe.low) / (2 * 1.96 * Math.sqrt(365 / returns.length))).toBeCloseTo(1, 0.5);
  });

  it('widens the interval when days come in runs', () => {
    const width = (series) => {
      const { low, high } = differenceOf(series, cash, 0.05).sharpe;
      return high - low;
    };
    expect(width(returns.map((_, day) => returns[day - (day % 5)]))).toBeGreaterThan(1.7 * width(returns));
  });

  it('cancels the moves that both sides share', () => {
    const ahead = returns.map((value) => value + 0.0001);
    expect(differenceOf(ahead, returns, 0.05).annualReturnPct).toEqual({ estimate: 3.65, low: 3.65, high: 3.65 });
  });
});

describe('contenders', () => {
  const settings = parseSettings({ llm: { backend: 'ollama', model: 'a', baseUrl: 'http://127.0.0.1:9/v1' } });

  it('ask a model only for the roles that they hear', () => {
    const roles = methodsOf(settings).map(({ name, settings: own }) => [name, Object.keys(modelChoices(own)).length]);
    expect(Object.fromEntries(roles)).toEqual({ 'full debate': 8, 'judge alone': 1, "analysts' vote": 5, rules: 0 });
  });

  it("give another model its backend's address, and no other backend's", () => {
    expect(withModel(settings, 'b').settings.llm).toMatchObject({
      backend: 'ollama',
      model: 'b',
      baseUrl: settings.llm.baseUrl,
    });
    const other = withModel(settings, 'openrouter/maker/b:free').settings.llm;
    expect([other.backend, other.model, other.baseUrl]).toEqual(['openrouter', 'maker/b:free', undefined]);
    expect(() => withModel(parseSettings({}), 'b')).toThrow('backend/model');
  });

  it('never run a paid model as if it were free', () => {
    const proxy = { model: 'a', baseUrl: 'http://127.0.0.1:9/v1', price: { input: 3, output: 9 } };
    const through = (backend) => parseSettings({ llm: { backend, ...proxy } });
    expect(() => withModel(through('compatible'), 'b')).toThrow(/price of compatible\/b.*--against/);
    expect(() => withModel(settings, 'deepseek/b')).toThrow('--against');
    const { judge } = modelChoices(withModel(through('openai'), 'gpt-6-luna').settings);
    expect(judge.price).toEqual({ input: 0.1, output: 0.5 });
  });

  it("take another file's rules, and not its costs or schedule", () => {
    const other = parseSettings({ risk: { trailAtr: 3 }, exchange: { feeBps: 0 }, timeframe: '1d' });
    expect(withConfig(settings, 'x', other).settings).toMatchObject({
      risk: { trailAtr: 3 },
      exchange: { feeBps: 10 },
      timeframe: '4h',
    });
  });
});
