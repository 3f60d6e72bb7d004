import { COIN_NAMES } from './coin-names.js';

/** Whole English words, and Chinese ones anywhere, since Chinese has no spaces. For text in lower case. */
function anyOf(english: string, chinese: string, flags = ''): RegExp {
  return new RegExp(`\\b(?:${english})\\b|${chinese}`, flags);
}

const ADVERT = anyOf(
  'this \\S+ (?:token|altcoin|coin|crypto)|pre-?sales?|sponsored|press release|giveaway|casinos?|cloud mining|promo code|\\d{2,}x|price predictions?|' +
    '(?:cryptos?|coins?|altcoins?|tokens?) to (?:buy|watch|invest)|(?:best|top \\d+|next big) (?:crypto|altcoin|meme)\\w*',
  '预售|赞助|广告|百倍币',
);
const MARKET_WIDE = anyOf(
  'crypto (?:markets?|prices|bills?|exchanges?|regulation)|fed|fomc|federal reserve|inflation|cpi|tariffs?|sec|cftc|' +
    'rate (?:cut|hike)s?|tether|binance|coinbase|liquidations?',
  '加密市场|美联储|通胀|关税|降息|加息|币安|爆仓',
);
const WEIGHTY = anyOf(
  'hack(?:s|ed)?|exploit(?:s|ed)?|bans?|banned|bankrupt(?:cy)?|insolven\\w+|halts?|depeg\\w*|sues|lawsuit|etfs?|sec|fed|' +
    'approv(?:es|ed|al)|liquidat\\w+|crash(?:es|ed)?|plunges?|all-time high|record high|delist\\w*|outage',
  '黑客|被盗|禁止|破产|暂停|脱锚|起诉|批准|爆仓|暴跌|新高|下架',
);
const GOOD = anyOf(
  'surg(?:es?|ed|ing)|soar(?:s|ed|ing)?|rall(?:y|ies|ied)|jump(?:s|ed)?|gains?|climb(?:s|ed)?|rises?|rebound(?:s|ed)?|' +
    'recover(?:s|y|ed)?|breakout|bullish|(?:all-time|record|new) highs?|approv(?:es?|ed|al)|adopt(?:s|ion)|inflows?|upgrade',
  '上涨|大涨|暴涨|飙升|反弹|突破|新高|看涨|利好|批准|流入',
  'g',
);
const BAD = anyOf(
  'crash(?:es|ed)?|plung(?:es?|ed)|plummet(?:s|ed)?|drop(?:s|ped)?|falls?|fell|dips?|slid(?:es?)?|slump(?:s|ed)?|sinks?|' +
    'tumbl(?:es?|ed)|declin(?:es?|ed)|sell-?off|bearish|hack(?:s|ed)?|exploit(?:s|ed)?|bans?|banned|lawsuit|sues|fraud|' +
    'outflows?|liquidat(?:ed|ions?)|bankrupt(?:cy)?|reject(?:s|ed|ion)?|loss(?:es)?|fears?|warns?',
  '下跌|大跌|暴跌|崩盘|跌破|看跌|利空|黑客|被盗|禁止|爆仓|流出|破产',
  'g',
);
const NEGATION = /(?:\b(?:no|not|never|without|fails? to|unlikely to)\s(?:\w+\s)?|n['’]t\s|[不未没])$/;

function coinPattern(coins: string[]): (title: string, lower: string) => boolean {
  const names = coins.flatMap((coin) => COIN_NAMES[coin] ?? []);
  // Tickers count in capitals only: NEAR, LINK and DOT are also words.
  const tickers = new RegExp(`(?<![A-Za-z\\d])(?:${coins.join('|').replaceAll('.', '\\.')})(?:USDT?)?(?![A-Za-z\\d])`);
  if (names.length === 0) return (title) => tickers.test(title);
  const spelled = new RegExp(`(?<![a-z])(?:${names.join('|')})(?![a-z]| cash\\b| classic\\b)`);
  return (title, lower) => spelled.test(lower) || tickers.test(title);
}

/** 2 for a headline that names the coin, 1 for one about the whole market, 0 for adverts and everything else. */
export function relevanceFor(coin: string): (title: string, lower: string) => number {
  const namesCoin = coinPattern([coin]);
  const namesAnother = coinPattern(Object.keys(COIN_NAMES).filter((other) => other !== coin && other !== 'BTC'));
  return (title, lower) => {
    const relevance = namesCoin(title, lower) ? 2 : MARKET_WIDE.test(lower) && !namesAnother(title, lower) ? 1 : 0;
    return relevance > 0 && ADVERT.test(lower) ? 0 : relevance;
  };
}

/** Whether it reports the kind of event that moves prices, rather than a view. */
export function isWeighty(lower: string): boolean {
  return WEIGHTY.test(lower) && !lower.includes('?');
}

function countPlain(words: RegExp, lower: string): number {
  let count = 0;
  for (let match = words.exec(lower); match; match = words.exec(lower)) {
    if (!NEGATION.test(lower.slice(Math.max(0, match.index - 24), match.index))) count++;
  }
  return count;
}

/** 1, 0 or -1, by which kind of keyword it has more of. A negated keyword does not count. */
export function toneOf(lower: string): number {
  return Math.sign(countPlain(GOOD, lower) - countPlain(BAD, lower));
}
