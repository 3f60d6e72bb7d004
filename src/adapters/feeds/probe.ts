import { feedFactReader } from '../../domain/market/feed-facts.js';
import { ask } from './ask.js';
import { dataFor, type Source } from './source.js';

export interface FeedCheck {
  name: string;
  ok: boolean;
  detail: string;
}

/** Asks the provider itself, past the cache, and says whether a decision would get anything from the answer. */
export async function probe(source: Source, coin: string, now: number, timeoutMs: number): Promise<FeedCheck> {
  const name = source.feed;
  const answer = await ask(source, now, {}, timeoutMs);
  if (answer.problem !== undefined) return { name, ok: false, detail: answer.problem };
  const { series, headlines } = dataFor(coin, [answer.delivery]);
  const facts = Object.keys(feedFactReader(series)(now).facts).length;
  const count = facts + headlines.length;
  if (count > 0) {
    const noun = `${facts ? 'fact' : 'headline'}${count > 1 ? 's' : ''}`;
    return { name, ok: true, detail: `${source.provider} gave ${count} ${noun}` };
  }
  const hint = name === 'newsApi' ? '. Its free plan is a day late' : '';
  return { name, ok: false, detail: `${source.provider} answered, with nothing recent for ${coin}${hint}` };
}
