import { randomBytes, randomUUID } from 'node:crypto';
import { systemClock } from '../adapters/clock/clocks.js';
import { OpenAiModel } from '../adapters/openai/openai-model.js';
import { modelCommittee } from '../agents/model-committee.js';
import { checkedTemplates } from '../agents/prompts/templates.js';
import type { CallRecord } from '../domain/debate/usage.js';
import { checkModels } from '../domain/models/check-models.js';
import { modelChoices } from '../domain/models/choice.js';
import type { Committee } from '../ports/committee.js';
import type { Model } from '../ports/model.js';
import type { Secrets } from '../ports/secrets.js';
import type { Core } from '../steps/context.js';
import { createBudget, underBudget } from '../steps/models/budget.js';
import { callRecorder } from '../steps/models/usage.js';
import { createKnowledge } from './knowledge.js';
import { readPrompts, versionOf } from './prompts.js';

export interface CommitteeParts extends Pick<Core, 'settings' | 'store' | 'clock'> {
  /** Hears `budget_spent`. */
  notifier?: Core['notifier'];
  secrets: Secrets;
  /** Where the day's spending is counted, for a replay whose own store is new on every run. */
  dayStore?: Core['store'];
  /** Goes in front of the budget and the paid call, and behind the audit record. A backtest puts its cache here. */
  wrapModel?: (paid: Model) => Model;
  /** Hides the symbol and dates in prompts. */
  masked?: boolean;
  /** Every analyst answers from the question, with or without facts. */
  questionOnly?: boolean;
  /** Takes each call in place of the store. */
  onCall?: (call: CallRecord) => Promise<void>;
}

let idCount = 0;

/** Sorts in the order of making, which is the order in which a decision's calls are listed. */
function callId(): string {
  return Date.now().toString(36) + (idCount++ % 36 ** 2).toString(36).padStart(2, '0') + randomBytes(4).toString('hex');
}

export function seatModels(parts: CommitteeParts, rules: Committee): Committee {
  const { settings, secrets, store, clock, wrapModel, masked = false, questionOnly = false } = parts;
  checkModels(settings, secrets);
  const prompts = readPrompts(settings);
  // A replay's clock stands still, but its bill and its deadlines are real.
  const budget = createBudget({ ...parts, clock: systemClock, uniqueId: randomUUID });
  const record = parts.onCall ?? callRecorder(store, callId);

  // Roles on the same model share one client, and so one rate limit.
  const shared = new Map<string, Model>();
  const models = Object.entries(modelChoices(settings)).map(([role, choice]) => {
    const key = JSON.stringify(choice);
    if (!shared.has(key)) {
      const paid = underBudget(budget, new OpenAiModel(choice, secrets[choice.keyName]));
      shared.set(key, wrapModel ? wrapModel(paid) : paid);
    }
    return [role, shared.get(key)];
  });

  return modelCommittee({
    settings,
    models: Object.fromEntries(models),
    rules,
    templates: checkedTemplates(prompts),
    // A replay's own store would give its embeddings a new budget, and pay for them again, on every run.
    knowledge: createKnowledge({ settings, secrets, store: parts.dayStore ?? store }),
    masked,
    questionOnly,
    clerk: {
      language: settings.language,
      promptVersion: versionOf(prompts),
      clock: systemClock,
      record: (call) => record({ ...call, time: clock.now() }),
    },
  });
}
