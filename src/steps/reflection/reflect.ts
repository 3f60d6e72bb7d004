import { ExchangeError } from '../../domain/errors.js';
import { NEW_SCOREBOOK, type ScorebookChange } from '../../domain/scoring/scorebook.js';
import { changeItem } from '../../ports/update-item.js';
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
  const scorebook = entry.value;

  const changes: ScorebookChange[] = [];
  if (scorebook.entries.length > 0) await scoreEntries(context, symbol, scorebook.entries, changes);
  try {
    if (scorebook.shadows.length > 0) await scoreShadows(context, symbol, scorebook.shadows, changes);
    await scoreCalls(context, symbol, scorebook.waiting, changes);
  } catch (error) {
    // Past candles can wait for the next run. The decision that is being made now, perhaps an exit, cannot.
    if (!(error instanceof ExchangeError)) throw error;
  }
  if (changes.length === 0) return;

  const apply: ScorebookChange = (current) => changes.reduce((changed, change) => change(changed), current);
  await changeItem(store, SCOREBOOKS, symbol, NEW_SCOREBOOK, apply, entry);
}
