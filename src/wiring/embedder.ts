import { randomUUID } from 'node:crypto';
import { systemClock } from '../adapters/clock/clocks.js';
import { embed } from '../adapters/openai/embed.js';
import { InputError } from '../domain/errors.js';
import { embeddingsChoice } from '../domain/models/choice.js';
import { worstCost } from '../domain/models/cost.js';
import { byteLength } from '../domain/models/text-size.js';
import type { Secrets } from '../ports/secrets.js';
import type { Core } from '../steps/context.js';
import { createBudget } from '../steps/models/budget.js';

const TIMEOUT_MS = 10_000;

/** Embeds texts with `knowledge.embeddings`. Paid calls count against the day's budget. */
export function createEmbedder({
  settings,
  secrets,
  store,
}: Pick<Core, 'settings' | 'store'> & { secrets: Secrets }): (texts: string[]) => Promise<number[][]> {
  const choice = embeddingsChoice(settings);
  if (!choice) throw new InputError('No embeddings model is chosen. Set knowledge.embeddings.');
  const key = secrets[choice.keyName]?.trim();
  const budget = createBudget({ settings, store, clock: systemClock, uniqueId: randomUUID });
  return async (texts) => {
    const worstUsd = worstCost({ ...choice, maxOutputTokens: 0 }, byteLength(texts.join(' ')));
    const call = (timeoutMs: number): ReturnType<typeof embed> => embed(choice, key, texts, timeoutMs);
    const expense = { decisionId: null, worstUsd, timeLeftMs: TIMEOUT_MS };
    return (await (worstUsd === '0' ? call(TIMEOUT_MS) : budget(expense, call))).vectors;
  };
}
