import * as z from 'zod';
import type { Role } from '../domain/debate/roles.js';
import { decimalSchema } from '../domain/decimal.js';
import { ModelError } from '../domain/errors.js';
import type { ModelChoice } from '../domain/models/choice.js';

export interface Message {
  role: 'system' | 'user' | 'assistant';
  content: string;
}

export type JsonSchema = Record<string, unknown>;

/** The model sees `role`, `messages` and `schema` alone, so those and the model's `choice` make a cache key. */
export interface ModelRequest {
  decisionId: string;
  /** Every wait and retry ends within this. */
  timeLeftMs: number;
  role: Role;
  messages: Message[];
  schema: JsonSchema;
}

export const modelReplySchema = z.object({
  text: z.string(),
  /** Set when the text must not be read at all, as after a refusal or a cut at the token cap. */
  problem: z.string().nullable(),
  inputTokens: z.number(),
  outputTokens: z.number(),
  costUsd: decimalSchema,
  latencyMs: z.number(),
});
export type ModelReply = z.infer<typeof modelReplySchema>;

export interface Model {
  choice: ModelChoice;
  /** Throws a CallError when no reply came, and a BudgetError when none may be asked for. */
  complete(request: ModelRequest): Promise<ModelReply>;
}

/** A request went out and no reply came of it. */
export class CallError extends ModelError {
  constructor(
    message: string,
    /** The provider may have done the work, as when we stopped waiting for it. */
    readonly mayBeBilled: boolean,
  ) {
    super(message);
  }
}
