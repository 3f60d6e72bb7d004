import type { ChatCompletionCreateParamsNonStreaming } from 'openai/resources/chat/completions';
import { BACKEND_TRAITS } from '../../domain/models/backends.js';
import type { ModelChoice } from '../../domain/models/choice.js';
import type { ReplyFormat } from '../../domain/settings/llm.js';
import type { ModelRequest } from '../../ports/model.js';

/** Nothing optional is sent unless it was chosen, because reasoning models refuse parameters that others expect. */
export function requestBody(
  { backend, model, maxOutputTokens, temperature, reasoningEffort }: ModelChoice,
  { role, messages, schema }: ModelRequest,
  format: ReplyFormat,
): ChatCompletionCreateParamsNonStreaming {
  const routed = backend === 'openrouter';
  return {
    model,
    messages,
    [BACKEND_TRAITS[backend].tokenCap]: maxOutputTokens,
    ...(format === 'schema' && {
      response_format: { type: 'json_schema', json_schema: { name: role, strict: true, schema } },
    }),
    ...(format === 'json' && { response_format: { type: 'json_object' } }),
    ...(temperature !== null && { temperature }),
    ...(reasoningEffort &&
      (routed ? { reasoning: { effort: reasoningEffort } } : { reasoning_effort: reasoningEffort })),
    // Otherwise OpenRouter may pick a provider that ignores the schema.
    ...(routed && { provider: { require_parameters: true } }),
  };
}
