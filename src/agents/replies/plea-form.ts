import type { Plea } from '../../domain/debate/replies.js';
import { snakeCase } from '../../domain/models/snake-case.js';
import { field, numberIn, readConfidence, readProse, refuse } from './fields.js';
import type { Loose, LooseObject } from './loose-json.js';
import { CONFIDENCE, objectOf, type ReplyForm, TEXT } from './reply-form.js';
import { Unusable } from './unusable.js';

const ARGUMENTS = 3;
const MAX_CLAIM_CHARS = 1200;
/** More is refused and not cut, because a wrong citation could hide in the part that was cut. */
const MAX_CITATIONS = 16;

function objectsIn(value: Loose, key: string): LooseObject[] {
  return [value ?? []].flat().map((item) => (item instanceof Map ? item : refuse(key, item, 'a list of objects')));
}

function readArgument(argument: LooseObject): Plea['arguments'][number] {
  const citations = objectsIn(field(argument, 'evidence'), 'evidence');
  if (citations.length > MAX_CITATIONS) throw new Unusable(`an argument cites more than ${MAX_CITATIONS} facts`);
  return {
    claim: readProse(argument, 'claim', MAX_CLAIM_CHARS),
    evidence: citations.map((citation) => {
      const value = field(citation, 'value');
      return {
        fact: snakeCase(readProse(citation, 'fact', 60)),
        value: numberIn(value)?.amount ?? refuse('value', value, 'one number'),
      };
    }),
  };
}

/** A fact's name is free text, so an invented one costs its argument the fact check and not the whole reply. */
const citation = objectOf({ fact: TEXT, value: { type: 'number' } });
const argument = objectOf({ claim: TEXT, evidence: { type: 'array', items: citation, minItems: 1 } });

export const pleaForm: ReplyForm<Omit<Plea, 'speaker'>> = {
  schema: objectOf({
    arguments: { type: 'array', items: argument, minItems: ARGUMENTS, maxItems: ARGUMENTS },
    confidence: CONFIDENCE,
  }),
  keys: ['arguments'],
  read(answer) {
    const given = objectsIn(field(answer, 'arguments'), 'arguments');
    if (given.length !== ARGUMENTS) throw new Unusable(`it has ${given.length} arguments and not exactly ${ARGUMENTS}`);
    return { confidence: readConfidence(answer), arguments: given.map(readArgument) };
  },
  gist: (plea) => plea,
};
