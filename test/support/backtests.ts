import { compareBacktests } from '../../src/backtest/comparison.js';
import { methodsOf } from '../../src/backtest/contenders.js';
import { resultOf } from '../../src/backtest/result.js';
import { prepareBacktest } from '../../src/backtest/run-backtest.js';
import { parseSettings } from '../../src/config/parse-settings.js';
import { DAY_MS } from '../../src/domain/time.js';
import { verdictOf } from './context.js';

/** Runs a backtest in this process. `markets` is one history, or one by symbol. */
export async function runBacktest(markets, { settings: input = {}, replayModels, ...plan } = {}) {
  const histories = new Map(Object.entries(markets.candles ? { 'BTC/USDT': markets } : markets));
  const settings = parseSettings({ symbols: [...histories.keys()], ...input });
  const decisions = [];
  const onDecision = (decision) => decisions.push(decision);
  const backtest = await prepareBacktest({ settings, histories, keepRecords: true, ...plan }).run({
    replayModels,
    onDecision,
  });
  return { backtest, decisions, histories, result: resultOf(backtest, histories) };
}

/** Compares the full debate with the cheaper methods. `recast` changes who speaks in all of them. */
export async function runComparison(market, recast = (committee) => committee) {
  const histories = new Map([['BTC/USDT', market]]);
  const entrants = [];
  for (const { name, settings, recast: method = (committee) => committee } of methodsOf(parseSettings({}))) {
    const plan = { settings, histories, recast: (committee) => method(recast(committee)) };
    entrants.push({ name, backtest: await prepareBacktest(plan).run() });
  }
  return compareBacktests(entrants, histories);
}

/** An edge that only the debate has: its bull and bear know the next three days, and the judge follows them. */
export function seeingAdvocates({ candles }) {
  const rises = ({ asOf, price }) => (candles.find(({ time }) => time >= asOf + 3 * DAY_MS)?.open ?? 0) > price;
  return (committee) => ({
    ...committee,
    argue: async (side, briefing, analyses) => ({
      ...(await committee.argue(side, briefing, analyses)),
      confidence: rises(briefing) === (side === 'bull') ? 90 : 10,
    }),
    async judge(briefing, hearing) {
      if (!hearing.debate) return committee.judge(briefing, hearing);
      return verdictOf(briefing, { signal: hearing.debate.summary.netSentiment > 0 ? 'BUY' : 'SELL' });
    },
  });
}
