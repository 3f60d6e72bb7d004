import { JUDGE_STEPS, REVIEW_HOURS, RISK_LEVELS, type Verdict } from '../../domain/debate/replies.js';
import { SIGNALS } from '../../domain/debate/roles.js';
import { field, numberIn, prose, readConfidence, readProse, readSignal, refuse, SIGNAL_KEYS, word } from './fields.js';
import type { LooseObject } from './loose-json.js';
import { CONFIDENCE, objectOf, oneOf, PRICE, type ReplyForm, TEXT } from './reply-form.js';

const MAX_PROSE_CHARS = 1200;
const NO_TARGET = /^(|NULL|NONE|N\/A|无)$/;
const CHINESE_RISK_LEVELS = ['低', '中', '高'];

/** The steps may stand under `steps`, by name or as a list of six, or beside the signal. */
function readSteps(answer: LooseObject): Verdict['steps'] {
  const given = field(answer, 'steps');
  const named = given instanceof Map ? given : answer;
  const steps = JUDGE_STEPS.map((step, index) => {
    const value = Array.isArray(given) && given.length === JUDGE_STEPS.length ? given[index] : named.get(step);
    return [step, value === undefined ? refuse(`steps.${step}`, null, 'some text') : prose(value, MAX_PROSE_CHARS)];
  });
  return Object.fromEntries(steps);
}

function readTarget(answer: LooseObject): number | null {
  const value = field(answer, 'target');
  if (value === null || (typeof value === 'string' && NO_TARGET.test(word(value)))) return null;
  const number = numberIn(value);
  if (!number || number.percent || number.amount < 0) return refuse('target', value, 'one price or null');
  // Zero is how many models write "none".
  return number.amount || null;
}

function readRiskLevel(answer: LooseObject): Verdict['risk_level'] {
  const value = field(answer, 'risk_level');
  const level = RISK_LEVELS.find((name, index) => [name, CHINESE_RISK_LEVELS[index]].includes(word(value)));
  return level ?? refuse('risk_level', value, 'LOW, MEDIUM or HIGH');
}

function readReviewHours(answer: LooseObject): number {
  const value = field(answer, 'next_review_hours');
  const hours = numberIn(word(value).replace(/(H|HOURS?|小时)$/, ''))?.amount;
  if (hours === undefined) return refuse('next_review_hours', value, 'one number');
  return Math.min(REVIEW_HOURS.max, Math.max(REVIEW_HOURS.min, hours));
}

export const verdictForm: ReplyForm<Omit<Verdict, 'speaker'>> = {
  schema: objectOf({
    steps: objectOf(Object.fromEntries(JUDGE_STEPS.map((step) => [step, TEXT]))),
    signal: oneOf(SIGNALS),
    confidence: CONFIDENCE,
    target: PRICE,
    reason: TEXT,
    risk_level: oneOf(RISK_LEVELS),
    next_review_hours: { type: 'number', minimum: REVIEW_HOURS.min, maximum: REVIEW_HOURS.max },
  }),
  keys: SIGNAL_KEYS,
  read: (answer) => ({
    signal: readSignal(answer, 'signal'),
    confidence: readConfidence(answer),
    target: readTarget(answer),
    steps: readSteps(answer),
    reason: readProse(answer, 'reason', MAX_PROSE_CHARS),
    risk_level: readRiskLevel(answer),
    next_review_hours: readReviewHours(answer),
  }),
  gist: ({ signal, confidence, target }) => [signal, confidence, target],
};
