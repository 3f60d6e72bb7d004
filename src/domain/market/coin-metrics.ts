import type { SeriesName } from './history.js';

/** Coin Metrics' name for each on-chain series, in its API and in `onchain.csv` alike. */
export const COIN_METRICS = {
  activeAddresses: 'AdrActCnt',
  transactions: 'TxCnt',
  hashRate: 'HashRate',
  mvrv: 'CapMVRVCur',
  exchangeInflow: 'FlowInExUSD',
  exchangeOutflow: 'FlowOutExUSD',
  exchangeSupply: 'SplyExNtv',
} as const satisfies Partial<Record<SeriesName, string>>;
