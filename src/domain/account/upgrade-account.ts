type Fields = Record<string, unknown>;

interface Format1 extends Fields {
  positions: Record<string, Fields>;
  books: Record<string, Fields>;
}

function mapValues(items: Record<string, Fields>, change: (item: Fields) => Fields): Record<string, Fields> {
  return Object.fromEntries(Object.entries(items).map(([symbol, item]) => [symbol, change(item)]));
}

export function accountFromFormat1(stored: unknown): unknown {
  const { positions, books, ...account } = stored as Format1;
  return {
    ...account,
    positions: mapValues(positions, ({ shortSince, ...position }) => ({ ...position, missingSince: shortSince })),
    symbols: mapValues(books, ({ claim, ...state }) => ({ ...state, order: claim })),
  };
}
