import { ADVOCATES, ANALYSTS, type Role } from '../debate/roles.js';
import { type Decimal, dec, toDecimal } from '../decimal.js';
import type { Price } from '../settings/llm.js';
import type { Settings } from '../settings/settings.js';
import { type ModelChoice, modelChoices } from './choice.js';

export interface Tokens {
  /** All of the prompt, the cached parts included. */
  input: number;
  output: number;
  cacheRead?: number;
  cacheWrite?: number;
}

const CACHE_WRITE_SURCHARGE = 0.25;
/** Role markers and whatever else a server's chat template adds. */
const TEMPLATE_TOKENS = 200;

/** Cached input costs the full price unless a lower one is set. */
export function costOf(price: Price, { input, output, cacheRead = 0, cacheWrite = 0 }: Tokens): Decimal {
  const cached = Math.min(cacheRead, input);
  return toDecimal(
    dec(price.input)
      .times(input - cached + cacheWrite * CACHE_WRITE_SURCHARGE)
      .plus(dec(price.cachedInput ?? price.input).times(cached))
      .plus(dec(price.output).times(output))
      .div(1e6),
  );
}

/** The most that a call can cost: no tokeniser makes more than one token of a byte. */
export function worstCost({ price, maxOutputTokens }: ModelChoice, requestBytes: number): Decimal {
  const input = requestBytes + TEMPLATE_TOKENS;
  return costOf(price, { input, cacheWrite: input, output: maxOutputTokens });
}

/** Prompts as shipped, with all data present, and replies with some reasoning before them. */
function typicalTokens(role: Role, revising: boolean): Tokens {
  if (role === 'judge') return { input: 4000, output: 1500 };
  return { input: revising || role === 'bull' || role === 'bear' ? 1800 : 1100, output: 800 };
}

/** What one decision with no repair is likely to take. */
export function estimateDecision(settings: Pick<Settings, 'llm' | 'debate'>): { calls: number; costUsd: number } {
  const choices = modelChoices(settings);
  const { enabled, revision } = settings.debate;
  const costs = (roles: readonly Role[], revising: boolean): number[] =>
    roles.flatMap((role) =>
      choices[role] ? [Number(costOf(choices[role].price, typicalTokens(role, revising)))] : [],
    );
  const calls = [
    ...costs([...ANALYSTS, ...(enabled ? ADVOCATES : []), 'judge'], false),
    ...costs(enabled && revision ? ANALYSTS : [], true),
  ];
  return { calls: calls.length, costUsd: calls.reduce((sum, cost) => sum + cost, 0) };
}
