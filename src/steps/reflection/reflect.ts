import { ExchangeError } from '../../domain/errors.js';
import { type BookChange, NEW_SCOREBOOK } from '../../domain/scoring/scorebook.js';
import { updateItem } from '../../ports/update-item.js';
import type { With } from '../context.js';
import { SCOREBOOKS } from './collections.js';
import { scoreCalls } from './score-calls.js';
import { scoreEntries } from './score-entries.js';
import { scoreShadows } from './score-shadows.js';

/** Scores whatever has become known on a symbol: calls at their horizon, closed trades and shadow trades. */
export async function reflect(context: With<'market'>, symbol: string): Promise<void> {
  const { store } = context;
  const entry = await store.get(SCOREBOOKS, symbol);
  if (!entry) return;
  const book = entry.value;

  const changes: BookChange[] = [];
  if (book.entries.length > 0) await scoreEntries(context, symbol, book.entries, changes);
  try {
    if (book.shadows.length > 0) await scoreShadows(context, symbol, book.shadows, changes);
    await scoreCalls(context, symbol, book.waiting, changes);
  } catch (error) {
    // Past candles can wait for the next run. The decision that is being made now, perhaps an exit, cannot.
    if (!(error instanceof ExchangeError)) throw error;
  }
  if (changes.length === 0) return;

  const apply: BookChange = (current) => changes.reduce((changed, change) => change(changed), current);
  if (await store.put(SCOREBOOKS, symbol, apply(book), entry.version)) return;
  await updateItem(store, SCOREBOOKS, symbol, NEW_SCOREBOOK, apply);
}
