import { OpenAiModel } from '../adapters/openai/openai-model.js';
import { contract } from '../agents/prompts/contract.js';
import { checkedTemplates } from '../agents/prompts/templates.js';
import { readReply } from '../agents/replies/reply-form.js';
import { reportForm } from '../agents/replies/report-form.js';
import { ROLES, type Role } from '../domain/debate/roles.js';
import { messageOf } from '../domain/errors.js';
import { checkModels } from '../domain/models/check-models.js';
import { type ModelChoice, modelChoices } from '../domain/models/choice.js';
import type { Settings } from '../domain/settings/settings.js';
import type { Message } from '../ports/model.js';
import type { Secrets } from '../ports/secrets.js';
import { readPrompts } from './prompts.js';

export interface Probe {
  speaker: string;
  roles: Role[];
  ok: boolean;
  message: string;
}

/** Long enough for Ollama to load a model. */
const TIMEOUT_MS = 60_000;

async function probe(choice: ModelChoice, secrets: Secrets): Promise<Pick<Probe, 'ok' | 'message'>> {
  const role = 'technical';
  const form = reportForm(role);
  const question: Message = { role: 'user', content: 'Facts: close=100 ema50=95 rsi=58. Answer in one sentence.' };
  const messages = [contract(role, form.schema, 'en'), question];
  try {
    const model = new OpenAiModel(choice, secrets[choice.keyName]);
    const reply = await model.complete({
      decisionId: 'probe',
      timeLeftMs: TIMEOUT_MS,
      role,
      messages,
      schema: form.schema,
    });
    const problem = reply.problem ?? readReply(form, reply.text).problem;
    if (problem)
      return {
        ok: false,
        message: `${choice.speaker} answers, but its reply is unusable: ${problem}. Try another model.`,
      };
    return {
      ok: true,
      message: `${choice.speaker} gave a usable reply in ${(reply.latencyMs / 1000).toFixed(1)} s, for $${reply.costUsd}.`,
    };
  } catch (error) {
    return { ok: false, message: messageOf(error) };
  }
}

/** Asks each distinct model for one small report, outside the budgets. Faulty settings or prompts throw an InputError. */
export async function probeModels(settings: Settings, secrets: Secrets): Promise<Probe[]> {
  checkModels(settings, secrets);
  const choices = modelChoices(settings);
  const distinct = new Map(Object.values(choices).map((choice) => [JSON.stringify(choice), choice]));
  if (distinct.size > 0) checkedTemplates(readPrompts(settings));
  return Promise.all(
    [...distinct].map(async ([key, choice]) => ({
      speaker: choice.speaker,
      roles: ROLES.filter((role) => JSON.stringify(choices[role]) === key),
      ...(await probe(choice, secrets)),
    })),
  );
}
