import * as z from 'zod';
import type { ModelChoice } from '../../domain/models/choice.js';
import { costOf } from '../../domain/models/cost.js';
import { estimateTokens } from '../../domain/models/text-size.js';
import { CallError, type ModelReply, type ModelRequest } from '../../ports/model.js';

/** A count that is missing or senseless is read as 0, and then estimated. */
const count = z.int().min(0).catch(0);
const text = z.string().catch('');

const completionSchema = z.object({
  choices: z.tuple(
    [
      z.object({
        finish_reason: text,
        message: z.object({
          content: z.union([
            z.array(z.object({ text })).transform((parts) => parts.map((part) => part.text).join('')),
            text,
          ]),
          refusal: text,
          reasoning: text,
          reasoning_content: text,
        }),
      }),
    ],
    z.unknown(),
  ),
  usage: z
    .object({
      prompt_tokens: count,
      completion_tokens: count,
      total_tokens: count,
      prompt_cache_hit_tokens: count,
      prompt_tokens_details: z.object({ cached_tokens: count, cache_write_tokens: count }).nullish(),
    })
    .nullish(),
});

const CUT_SHORT = new Map([
  ['length', 'it was cut off at the token cap (llm.maxOutputTokens)'],
  ['content_filter', "the provider's content filter stopped it"],
  ['error', 'the provider failed while writing it'],
  ['insufficient_system_resource', 'the provider failed while writing it'],
]);

/**
 * Ollama cuts a long prompt without a word: to its window, or in some versions to half of it plus two tokens. So a
 * count of tokens read that sits on the window, or on such a size while the prompt is plainly longer, gives it away.
 */
function wasTruncated({ backend, contextTokens }: ModelChoice, tokensRead: number, estimate: number): boolean {
  if (backend !== 'ollama' || contextTokens === null || tokensRead <= 1024) return false;
  const sitsOn = (size: number): boolean => Math.abs(tokensRead - size) <= 2;
  const usualSizes = [contextTokens / 2, 2 ** Math.round(Math.log2(tokensRead))];
  return sitsOn(contextTokens) || (usualSizes.some(sitsOn) && tokensRead < 0.7 * estimate);
}

export function readCompletion(
  choice: ModelChoice,
  request: ModelRequest,
  body: unknown,
): Omit<ModelReply, 'latencyMs'> | null {
  const parsed = completionSchema.safeParse(body);
  if (!parsed.success) return null;
  const { choices, usage } = parsed.data;
  const [{ message, finish_reason }] = choices;
  const estimate = estimateTokens(request.messages.map(({ content }) => content).join(''));
  if (usage && wasTruncated(choice, usage.prompt_tokens, estimate)) {
    throw new CallError(
      `Ollama read only ${usage.prompt_tokens} tokens of the prompt for ${choice.model}. Raise its window (OLLAMA_CONTEXT_LENGTH, or num_ctx in a Modelfile) and set llm.contextTokens to match.`,
      true,
    );
  }
  const input = usage?.prompt_tokens || estimate;
  // Some providers leave reasoning out of `completion_tokens`, and bill it all the same.
  const reported = usage ? Math.max(usage.completion_tokens, usage.total_tokens - input) : 0;
  const output = reported || estimateTokens(message.content + message.reasoning + message.reasoning_content);
  const details = usage?.prompt_tokens_details;
  const cacheRead = details?.cached_tokens || usage?.prompt_cache_hit_tokens;
  return {
    text: message.content || message.refusal,
    problem: message.refusal ? 'the model refused to answer' : (CUT_SHORT.get(finish_reason) ?? null),
    inputTokens: input,
    outputTokens: output,
    costUsd: costOf(choice.price, { input, output, cacheRead, cacheWrite: details?.cache_write_tokens }),
  };
}
