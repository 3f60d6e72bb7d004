import * as z from 'zod';
import type { Decimal } from '../../domain/decimal.js';
import type { ModelChoice } from '../../domain/models/choice.js';
import { costOf } from '../../domain/models/cost.js';
import { estimateTokens } from '../../domain/models/text-size.js';
import { CallError } from '../../ports/model.js';
import { createClient } from './client.js';
import { explainFailure } from './explain-failure.js';

const replySchema = z.object({
  data: z.array(z.object({ index: z.number().catch(0), embedding: z.array(z.number()).min(1) })),
  usage: z
    .object({ prompt_tokens: z.number().min(0) })
    .nullable()
    .catch(null),
});

/** One vector for each text, in order. It is tried once, since the caller has keywords to fall back on. */
export async function embed(
  choice: ModelChoice,
  key: string | undefined,
  texts: string[],
  timeoutMs: number,
): Promise<{ vectors: number[][]; costUsd: Decimal }> {
  const signal = AbortSignal.timeout(Math.ceil(timeoutMs));
  const body = await createClient(choice, key)
    .embeddings.create({ model: choice.model, input: texts, encoding_format: 'float' }, { signal })
    .catch((error: unknown) => {
      if (signal.aborted) throw new CallError(`${choice.speaker} gave no embeddings in time.`, true);
      const { message, mayBeBilled } = explainFailure(choice, key, error);
      throw new CallError(message, mayBeBilled);
    });
  const reply = replySchema.safeParse(body).data;
  if (reply?.data.length !== texts.length) {
    throw new CallError(`${choice.speaker} did not answer with one vector a text. Check knowledge.embeddings.`, true);
  }
  const input = reply.usage?.prompt_tokens ?? estimateTokens(texts.join(''));
  return {
    vectors: reply.data.toSorted((a, b) => a.index - b.index).map(({ embedding }) => embedding),
    costUsd: costOf(choice.price, { input, output: 0 }),
  };
}
