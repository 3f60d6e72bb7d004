import type { Report } from '../../domain/debate/replies.js';
import { type Analyst, SIGNALS } from '../../domain/debate/roles.js';
import type { JsonSchema } from '../../ports/model.js';
import { numberIn, prose, readConfidence, readProse, readSignal } from './fields.js';
import type { Loose } from './loose-json.js';
import { CONFIDENCE, objectOf, oneOf, PRICE, type ReplyForm, TEXT } from './reply-form.js';

const MAX_REASONING_CHARS = 3000;
const MAX_METADATA_ENTRIES = 8;

const METADATA: Record<Analyst, Record<string, JsonSchema>> = {
  technical: { rsi_signal: oneOf(['neutral', 'overbought', 'oversold']) },
  onchain: { exchange_flow: oneOf(['neutral', 'inflow', 'outflow']) },
  sentiment: { crowd: oneOf(['neutral', 'fearful', 'greedy']) },
  fundamental: { valuation: oneOf(['fair', 'cheap', 'rich']) },
  risk: { stop_loss_level: PRICE },
};

/** Nothing is traded on metadata, so what cannot be read is dropped and the report stands. */
function readMetadata(role: Analyst, given: Loose | undefined): Report['metadata'] {
  const entries = [...(given instanceof Map ? given : [])]
    .filter(([key]) => /^[a-z]\w{0,39}$/.test(key))
    .slice(0, MAX_METADATA_ENTRIES);
  const metadata: Report['metadata'] = Object.fromEntries(
    entries.map(([key, value]) => {
      const number = numberIn(value);
      return [key, number && !number.percent ? number.amount : prose(value, 80) || null];
    }),
  );
  if (role === 'risk' && typeof metadata.stop_loss_level !== 'number') metadata.stop_loss_level = null;
  return metadata;
}

export function reportForm(role: Analyst): ReplyForm<Omit<Report, 'passages' | 'speaker'>> {
  return {
    // Reasoning comes first, so that a model that writes in order has reasoned before it votes.
    schema: objectOf({
      reasoning: TEXT,
      recommendation: oneOf(SIGNALS),
      confidence: CONFIDENCE,
      metadata: objectOf(METADATA[role]),
    }),
    keys: ['recommendation', 'signal'],
    read: (answer) => ({
      recommendation: readSignal(answer, 'recommendation'),
      confidence: readConfidence(answer),
      reasoning: readProse(answer, 'reasoning', MAX_REASONING_CHARS),
      metadata: readMetadata(role, answer.get('metadata')),
    }),
    gist: ({ recommendation, confidence }) => [recommendation, confidence],
  };
}
