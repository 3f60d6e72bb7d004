import { APIConnectionError, APIError } from 'openai';
import { messageOf } from '../../domain/errors.js';
import type { ModelChoice } from '../../domain/models/choice.js';
import { clipChars } from '../../domain/models/text-size.js';
import { retryAfterMs } from '../http/retry-after.js';

export interface Failure {
  /** `format`: the server refuses the reply format. `bad_json`: it threw the model's reply away. */
  kind: 'throttled' | 'passing' | 'format' | 'bad_json' | 'final';
  message: string;
  mayBeBilled: boolean;
  /** How long the server asked us to wait. */
  waitMs?: number;
}

const BILLING = /insufficient_quota|credit_balance_exhausted|spend_limit_exceeded|usage_limit_exceeded/;
const NEVER_CONNECTED =
  /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|EHOSTUNREACH|ENETUNREACH|UND_ERR_CONNECT_TIMEOUT|bad port)|CERT|SSL/;

function askedWaitMs(headers: Headers | undefined): number | undefined {
  const exactMs = Number(headers?.get('retry-after-ms'));
  return exactMs > 0 ? exactMs : headers && retryAfterMs(headers);
}

function rootCause(error: unknown): string {
  if (error instanceof Error && error.cause) return rootCause(error.cause);
  return (error as NodeJS.ErrnoException).code ?? messageOf(error);
}

function connectionFailure({ speaker, backend, baseUrl }: ModelChoice, cause: string): Failure {
  if (!NEVER_CONNECTED.test(cause)) {
    return {
      kind: 'passing',
      message: `${speaker} at ${baseUrl} broke off its answer (${cause}). Try again.`,
      mayBeBilled: true,
    };
  }
  const remedy = backend === 'ollama' ? 'Start it with `ollama serve`' : 'Check that it is running and can be reached';
  return {
    kind: cause === 'EAI_AGAIN' ? 'passing' : 'final',
    message: `Cannot reach the model ${speaker} at ${baseUrl} (${cause}). ${remedy}, or correct llm.baseUrl.`,
    mayBeBilled: false,
  };
}

/** Says what went wrong and what to do. The cause is not kept, because providers quote the key in their errors. */
export function explainFailure(choice: ModelChoice, key: string | undefined, error: unknown): Failure {
  const safe = (text: string): string =>
    clipChars((key ? text.replaceAll(key, '[key]') : text).replace(/[\s\p{Cc}]+/gu, ' '), 300);
  if (!(error instanceof APIError) || error instanceof APIConnectionError) {
    return connectionFailure(choice, safe(rootCause(error)));
  }
  const { speaker, backend, model, keyName } = choice;
  const status = error.status ?? 0;
  const codes = `${error.type} ${error.code}`;
  const failure = (kind: Failure['kind'], what: string, remedy: string): Failure => ({
    kind,
    message: `${speaker} ${what} (${status === 401 ? status : safe(error.message)}). ${remedy}.`,
    mayBeBilled: kind === 'bad_json' || status === 504 || status === 524,
    waitMs: askedWaitMs(error.headers),
  });
  if (status === 402 || BILLING.test(codes)) {
    return failure(
      'final',
      'has no credit left',
      "Add credit, or raise the spending limit on the provider's billing page",
    );
  }
  if (status === 429)
    return failure('throttled', 'is rate-limited', 'Run fewer symbols at once, or ask for a higher limit');
  if (status === 401) return failure('final', key ? 'refused the key' : 'wants a key', `Check ${keyName}`);
  if (status === 403)
    return failure('final', 'denied access', `Check that ${keyName} may use this model from this region`);
  if (status >= 500 || status === 408 || status === 409) return failure('passing', 'failed', 'Try again later');
  if (codes.includes('json_validate_failed')) return failure('bad_json', 'wrote no valid JSON', 'Try another model');
  if (/response.format|json.schema|json.object|structured.output|requested parameters/i.test(error.message)) {
    return failure('format', 'refused the reply format', 'Set llm.replyFormat to json or text');
  }
  if (status === 404) {
    const pull = backend === 'ollama' ? `Run \`ollama pull ${model}\`, or check` : 'Check';
    return failure('final', 'was not found', `${pull} llm.model and llm.baseUrl, which usually ends in /v1`);
  }
  return failure(
    'final',
    'refused the request',
    "Check llm.model and its settings against the provider's documentation",
  );
}
