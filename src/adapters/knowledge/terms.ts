import { stemmer } from 'stemmer';

const STOP_WORDS = new Set(
  (
    'a about after all also am an and any are as at be been but by can could did do does for from get had has have how ' +
    'i if in into is it its just me my no not now of on or our really s should so some t than that the their them then ' +
    'there these they this to was we what when where whether which while who why will with would you your'
  ).split(' '),
);

/** The starter notes are in English, so the field's Chinese terms are also indexed and searched as English ones. */
const GLOSSARY: Record<string, string> = {
  趋势: 'trend',
  震荡: 'range',
  均线: 'moving average',
  超买: 'overbought',
  超卖: 'oversold',
  背离: 'divergence',
  金叉: 'crossover',
  死叉: 'crossover',
  布林: 'bollinger',
  支撑: 'support',
  阻力: 'resistance',
  压力位: 'resistance',
  突破: 'breakout',
  成交量: 'volume',
  动量: 'momentum',
  交易所: 'exchange',
  流入: 'inflow',
  流出: 'outflow',
  鲸: 'whale',
  稳定币: 'stablecoin',
  持仓量: 'open interest',
  未平仓: 'open interest',
  爆仓: 'liquidation',
  清算: 'liquidation',
  恐慌: 'fear',
  恐惧: 'fear',
  贪婪: 'greed',
  资金费: 'funding rate',
  新闻: 'news',
  消息: 'news',
  算力: 'hash rate',
  矿工: 'miner',
  减半: 'halving',
  活跃地址: 'active addresses',
  市值占比: 'dominance',
  估值: 'valuation',
  解锁: 'unlock',
  止损: 'stop loss',
  止盈: 'take profit target',
  仓位: 'position size',
  回撤: 'drawdown',
  杠杆: 'leverage',
  凯利: 'kelly',
  波动: 'volatility',
  盈亏比: 'reward risk',
  手续费: 'fees',
  滑点: 'slippage',
  相关性: 'correlation',
  回测: 'backtest',
};

const stems = new Map<string, string>();

function stem(word: string): string {
  const known = stems.get(word) ?? stemmer(word);
  stems.set(word, known);
  return known;
}

/** Chinese has no spaces. Overlapping pairs of characters find its words with no dictionary. */
function pairs(run: string): string[] {
  const characters = [...run];
  const found = characters.length === 1 ? [run] : characters.slice(1).map((next, index) => characters[index] + next);
  for (const term in GLOSSARY) if (run.includes(term)) found.push(...termsOf(GLOSSARY[term] ?? ''));
  return found;
}

export function termsOf(text: string): string[] {
  const terms: string[] = [];
  const words =
    text
      .normalize('NFKC')
      .toLowerCase()
      .match(/[\u3040-\u9fff]+|[a-z\u00c0-\u1fff]+|\d+/g) ?? [];
  for (const word of words) {
    if (word >= '\u3040') for (const pair of pairs(word)) terms.push(pair);
    else if (!STOP_WORDS.has(word)) terms.push(stem(word));
  }
  return terms;
}
