import type { Analyst } from '../../domain/debate/roles.js';
import type { Passage } from '../../ports/knowledge.js';

/** A passage as it is indexed. */
export interface Note extends Passage {
  /** Null for the papers, which every analyst reads. */
  reader: Analyst | null;
  /** The title and heading above it, which say what it is about. */
  topic: string;
}

/** Whatever lies outside these folders is shared, as `papers` is. */
export const READERS = new Map<string, Analyst>([
  ['technical_analysis', 'technical'],
  ['technical', 'technical'],
  ['onchain', 'onchain'],
  ['on_chain', 'onchain'],
  ['sentiment', 'sentiment'],
  ['fundamental', 'fundamental'],
  ['risk_management', 'risk'],
  ['risk', 'risk'],
]);
