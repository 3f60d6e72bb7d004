/** Format 1 kept one row of numbers a regime: four sums for each of these callers, then three for each bin. */
const CALLERS = [
  'technical',
  'onchain',
  'sentiment',
  'fundamental',
  'risk',
  'bull',
  'bear',
  'judge',
  'vote',
  'rules',
  'guests',
];
const CALLER_SUMS = ['calls', 'hits', 'squaredError', 'holds'];
const BINS = ['0', '10', '20', '30', '40', '50', '60', '70', '80', '90'];
const BIN_SUMS = ['calls', 'hits', 'confidence'];

/** Leaves out the names that have no call. */
function byName(row: number[], names: string[], fields: string[]): unknown {
  const named = names.map((name, index) => {
    const sums = Object.fromEntries(fields.map((field, offset) => [field, row[index * fields.length + offset]]));
    return [name, sums] as const;
  });
  return Object.fromEntries(named.filter(([, { calls }]) => calls !== 0));
}

export function scorebookFromFormat1(stored: unknown): unknown {
  const scorebook = stored as { calls: Record<string, number[]> };
  const regimes = Object.entries(scorebook.calls).map(([regime, row]) => [
    regime,
    {
      callers: byName(row, CALLERS, CALLER_SUMS),
      bins: byName(row.slice(CALLERS.length * CALLER_SUMS.length), BINS, BIN_SUMS),
    },
  ]);
  return { ...scorebook, calls: Object.fromEntries(regimes) };
}
