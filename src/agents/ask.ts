import type { Role } from '../domain/debate/roles.js';
import type { CallRecord } from '../domain/debate/usage.js';
import { ModelError } from '../domain/errors.js';
import type { ModelChoice } from '../domain/models/choice.js';
import { clipBytes, estimateTokens } from '../domain/models/text-size.js';
import { ROLE_DEADLINE_SECONDS } from '../domain/settings/llm.js';
import type { Language } from '../domain/settings/settings.js';
import type { Clock } from '../ports/clock.js';
import { CallError, type Message, type Model, type ModelReply } from '../ports/model.js';
import { contract, repairRequest } from './prompts/contract.js';
import { type ReplyForm, readReply } from './replies/reply-form.js';

export interface Inquiry<T> {
  decisionId: string;
  role: Role;
  purpose: 'answer' | 'revision';
  form: ReplyForm<T>;
  /** When the role's work began, if that was before the asking. */
  since?: number;
  /** The prompt, with its quoted texts cut to this share of their usual room. */
  prompt(scale: number): string;
}

export interface Clerk {
  language: Language;
  promptVersion: string;
  /** Real time, for deadlines. */
  clock: Clock;
  record(call: Omit<CallRecord, 'time'>): Promise<void>;
}

const SCALES = [1, 0.7, 0.45, 0.25, 0.1];
const REPLY_ROOM_TOKENS = 1000;
const ECHO_BYTES = 1500;

/** Shortens the quoted texts until the prompt fits the model's window. Facts and instructions are never cut. */
function fitted({ contextTokens, speaker }: ModelChoice, build: (scale: number) => Message[]): Message[] {
  for (const scale of SCALES) {
    const messages = build(scale);
    const tokens = estimateTokens(messages.map(({ content }) => content).join(''));
    if (contextTokens === null || tokens + REPLY_ROOM_TOKENS <= contextTokens) return messages;
  }
  throw new ModelError(
    `The prompt does not fit the ${contextTokens} tokens of ${speaker}. Raise the model's window and set llm.contextTokens to match.`,
  );
}

function noReply(problem: string, latencyMs: number): ModelReply {
  return { text: '', problem, inputTokens: 0, outputTokens: 0, costUsd: '0', latencyMs };
}

/** Asks a model, with one repair attempt, and records every call. Throws a ModelError when nothing usable came. */
export async function ask<T>(model: Model, inquiry: Inquiry<T>, clerk: Clerk): Promise<T & { speaker: string }> {
  const { decisionId, role, form } = inquiry;
  const { clock, promptVersion } = clerk;
  const { speaker } = model.choice;
  const deadline = (inquiry.since ?? clock.now()) + 1000 * ROLE_DEADLINE_SECONDS;
  const system = contract(role, form.schema, clerk.language);
  let failed: { text: string; problem: string } | null = null;

  for (const purpose of [inquiry.purpose, 'repair'] as const) {
    const messages = fitted(model.choice, (scale) => {
      const opening: Message[] = [system, { role: 'user', content: inquiry.prompt(scale) }];
      if (!failed) return opening;
      // Providers refuse an empty message.
      const echo = clipBytes(failed.text.trim(), ECHO_BYTES * scale) || '(nothing)';
      return [...opening, { role: 'assistant', content: echo }, repairRequest(failed.problem)];
    });
    const record = ({ text, ...reply }: ModelReply): Promise<void> =>
      clerk.record({ decisionId, role, purpose, speaker, promptVersion, messages, reply: text, ...reply });

    const start = clock.now();
    const request = { decisionId, timeLeftMs: deadline - start, role, messages, schema: form.schema };
    const reply = await model.complete(request).catch(async (error: unknown) => {
      if (error instanceof CallError) await record(noReply(error.message, clock.now() - start));
      throw error;
    });
    const reading = reply.problem === null ? readReply(form, reply.text) : { problem: reply.problem };
    await record({ ...reply, problem: reading.problem });
    if ('value' in reading) return { ...reading.value, speaker };
    failed = { text: reply.text, problem: reading.problem };
  }
  throw new ModelError(
    `${speaker} gave no usable reply as ${role}, even when asked again: ${failed?.problem}. Try a stronger model for this role.`,
  );
}
