import { rulesCommittee } from '../agents/rules/committee.js';
import { usesModels } from '../domain/models/choice.js';
import type { Committee } from '../ports/committee.js';
import type { CommitteeParts } from './model-seats.js';

/** With every role on `rules`, nothing of the model SDK, the prompts or the knowledge base is loaded. */
export async function createCommittee(parts: CommitteeParts): Promise<Committee> {
  const rules = rulesCommittee(parts.settings);
  if (!usesModels(parts.settings)) return rules;
  const { seatModels } = await import('./model-seats.js');
  return seatModels(parts, rules);
}
