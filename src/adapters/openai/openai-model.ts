import { setTimeout as sleep } from 'node:timers/promises';
import { APIError, type OpenAI } from 'openai';
import type { ModelChoice } from '../../domain/models/choice.js';
import { worstCost } from '../../domain/models/cost.js';
import { byteLength } from '../../domain/models/text-size.js';
import { REPLY_FORMATS, type ReplyFormat } from '../../domain/settings/llm.js';
import { CallError, type Model, type ModelReply, type ModelRequest } from '../../ports/model.js';
import { createClient } from './client.js';
import { explainFailure, type Failure } from './explain-failure.js';
import { readCompletion } from './read-completion.js';
import { requestBody } from './request-body.js';

const RETRIES = { throttled: 6, passing: 2 };
const FIRST_BACKOFF_MS = 500;
const MAX_SPREAD_MS = 10_000;
/** A shorter key is a placeholder for a local server, such as `x`, and may well be part of a reply's words. */
const MIN_SECRET_CHARS = 8;

/** The random part, which grows with each retry, keeps calls that were refused together from returning together. */
async function wait(ms: number, retries: number, deadline: number, why: string): Promise<void> {
  const spreadMs = ms + Math.random() * Math.min((ms * 2 ** retries) / 8, MAX_SPREAD_MS);
  if (performance.now() + spreadMs >= deadline) throw new CallError(why, false);
  await sleep(spreadMs);
}

/** Any OpenAI-compatible endpoint. It counts real time, whatever clock the run is on and however that is set. */
export class OpenAiModel implements Model {
  readonly #key: string | undefined;
  readonly #client: OpenAI;
  #format: ReplyFormat;
  #answered = 0;
  /** One Retry-After holds back every call to this model, and not only the call that received it. */
  #quiet = { until: 0, why: '' };

  constructor(
    readonly choice: ModelChoice,
    key: string | undefined,
  ) {
    this.#key = key?.trim();
    this.#client = createClient(choice, this.#key);
    this.#format = choice.replyFormat;
  }

  async complete(request: ModelRequest): Promise<ModelReply> {
    const start = performance.now();
    const deadline = start + request.timeLeftMs;
    let answered = this.#answered;
    for (let retries = 0; ; ) {
      const { until, why } = this.#quiet;
      if (until > performance.now()) await wait(until - performance.now(), retries, deadline, why);
      const format = this.#format;
      const outcome = await this.#send(request, format, deadline);
      if (!('kind' in outcome)) {
        this.#answered++;
        return { ...outcome, latencyMs: Math.round(performance.now() - start) };
      }
      const { kind, message, mayBeBilled, waitMs } = outcome;
      const looser = REPLY_FORMATS[REPLY_FORMATS.indexOf(format) + 1];
      if (kind === 'format' && looser) {
        if (this.#format === format) this.#format = looser;
        continue;
      }
      if (kind === 'bad_json') return this.#discarded(request, Math.round(performance.now() - start));
      // The budget holds one worst case for this call, so work that may have been billed is not asked for again.
      const paid = mayBeBilled && this.choice.price.input + this.choice.price.output > 0;
      // While other calls get through, this one is only waiting for its turn.
      const queued = kind === 'throttled' && this.#answered > answered;
      if (kind === 'final' || kind === 'format' || paid || (retries >= RETRIES[kind] && !queued)) {
        throw new CallError(message, mayBeBilled);
      }
      answered = this.#answered;
      if (waitMs) this.#quiet = { until: Math.max(this.#quiet.until, performance.now() + waitMs), why: message };
      else await wait(FIRST_BACKOFF_MS * 2 ** retries, 0, deadline, message);
      retries = Math.min(retries + 1, RETRIES.throttled);
    }
  }

  async #send(
    request: ModelRequest,
    format: ReplyFormat,
    deadline: number,
  ): Promise<Omit<ModelReply, 'latencyMs'> | Failure> {
    const { choice } = this;
    const timeout = Math.ceil(Math.min(choice.timeoutSeconds * 1000, deadline - performance.now()));
    if (timeout <= 0) throw new CallError(`${choice.speaker} ran out of time. Use a faster model.`, false);
    // The SDK's own time-out ends when the headers arrive. The signal covers the body too.
    const signal = AbortSignal.timeout(timeout);
    let body: unknown;
    try {
      body = await this.#client.chat.completions.create(requestBody(choice, request, format), {
        signal,
        timeout: timeout + 1000,
      });
    } catch (error) {
      if (!signal.aborted) return explainFailure(choice, this.#key, error);
      const message = `${choice.speaker} did not answer within ${timeout / 1000} s. Raise llm.timeoutSeconds, or use a faster model.`;
      throw new CallError(message, true);
    }
    const reply = readCompletion(choice, request, body);
    if (reply) return { ...reply, text: this.#withoutKey(reply.text) };
    // OpenRouter sends its headers early, and so reports a provider's failure with status 200.
    const error = (body as { error?: { code?: unknown } } | null)?.error;
    if (error)
      return explainFailure(choice, this.#key, new APIError(Number(error.code) || 502, error, undefined, undefined));
    throw new CallError(
      `${choice.baseUrl} did not answer with a chat completion. Check llm.baseUrl, which usually ends in /v1.`,
      true,
    );
  }

  /** A gateway may put its own complaint, key and all, where the answer belongs. */
  #withoutKey(text: string): string {
    return this.#key && this.#key.length >= MIN_SECRET_CHARS ? text.replaceAll(this.#key, '[key]') : text;
  }

  /** Groq answers invalid JSON with an error and no token counts. It is an unusable reply, at its worst cost. */
  #discarded({ messages }: ModelRequest, latencyMs: number): ModelReply {
    const costUsd = worstCost(this.choice, byteLength(JSON.stringify(messages)));
    return { text: '', problem: 'it was not valid JSON', inputTokens: 0, outputTokens: 0, costUsd, latencyMs };
  }
}
