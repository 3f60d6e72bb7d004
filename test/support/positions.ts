import Big from 'big.js';

/** A stored position, long 0.1 BTC from 50,000 with no fees, unless told otherwise. */
export function openPosition(overrides = {}) {
  const { side = 'long', quantity = '0.1', entryPrice = '50000', openedAt = 0 } = overrides;
  const sign = side === 'long' ? 1 : -1;
  const stop = overrides.stop ?? new Big(entryPrice).times(side === 'long' ? 0.97 : 1.03).toFixed();
  return {
    id: '20250101-001',
    symbol: 'BTC/USDT',
    side,
    quantity,
    entryPrice,
    claimedAt: openedAt,
    openedAt,
    stop,
    target: null,
    trails: false,
    mark: Number(entryPrice),
    markedAt: openedAt,
    regime: 'TRENDING',
    reason: 'The trend is up.',
    accountId: null,
    instrument: { quantityStep: '0.00001', priceStep: '0.01', minQuantity: '0', maxQuantity: null, minNotional: '5' },
    risk: Math.abs(entryPrice - stop) * quantity,
    stops: [{ time: openedAt, price: Number(stop) }],
    bestClose: Number(entryPrice),
    trailedTo: openedAt,
    cash: new Big(quantity).times(entryPrice).times(-sign).toFixed(),
    fees: '0',
    funding: '0',
    fundedTo: openedAt,
    fundingCheckedAt: openedAt,
    closed: null,
    others: '0',
    venueIds: [],
    handFillsTo: openedAt,
    missingSince: null,
    audit: 'none',
    exit: null,
    failures: 0,
    stopRetryAt: 0,
    ...overrides,
  };
}
