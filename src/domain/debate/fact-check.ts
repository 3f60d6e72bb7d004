import type { FactName, Facts } from '../market/facts.js';
import type { Case, Plea } from './replies.js';

/** The place of the last digit that a number states: 0.1 for 58.3, and 1,000 for 116,000. */
function lastPlace(value: number): number {
  const [digits = '', exponent = ''] = Math.abs(value).toExponential().split('e');
  return 10 ** (Number(exponent) - Math.max(0, digits.length - 2));
}

/**
 * A citation holds if it is the actual value rounded to the digits it states. Trailing zeros could hide any error,
 * so they excuse 1% at most: 116,000 cites 116,010, but 100,000 does not. A value cut instead of rounded gets the same.
 */
function matches(cited: number, actual: number): boolean {
  if (cited === actual) return true;
  if (Math.sign(cited) !== Math.sign(actual)) return false;
  const error = Math.abs(cited - actual);
  const place = lastPlace(cited);
  if (error <= (Math.min(place, 1) / 2) * (1 + 1e-9)) return true;
  const roundedOrCut = error <= place / 2 || (error < place && Math.abs(cited) < Math.abs(actual));
  return roundedOrCut && error <= Math.abs(actual) / 100;
}

/** An argument is verified when it cites something and every citation holds. Confidence shrinks to that share. */
export function checkFacts(plea: Plea, facts: Facts): Case {
  let verifiedCount = 0;
  const checked = plea.arguments.map(({ claim, evidence: cited }) => {
    let verified = cited.length > 0;
    const evidence = cited.map(({ fact, value }) => {
      const known = facts[fact as FactName];
      const actual = typeof known === 'number' ? known : null;
      const holds = actual !== null && matches(value, actual);
      verified &&= holds;
      return { fact, value, actual, matches: holds };
    });
    if (verified) verifiedCount++;
    return { claim, evidence, verified };
  });
  return {
    confidence: Math.round((10 * plea.confidence * verifiedCount) / Math.max(1, checked.length)) / 10,
    statedConfidence: plea.confidence,
    arguments: checked,
    speaker: plea.speaker,
  };
}
