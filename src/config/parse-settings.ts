import { closest, distance } from 'fastest-levenshtein';
import * as z from 'zod';
import { InputError } from '../domain/errors.js';
import { type Settings, settingsSchema } from '../domain/settings/settings.js';

/** No setting lies deeper, and a YAML alias can nest without end. */
const MAX_DEPTH = 4;

type Node = z.core.JSONSchema.JSONSchema;

function branches(node: Node): Node[] {
  return [node, ...(node.anyOf ?? node.oneOf ?? []).flatMap(branches)];
}

function knownKeys(path: readonly PropertyKey[]): string[] {
  let nodes = branches(z.toJSONSchema(settingsSchema, { io: 'input', unrepresentable: 'any' }));
  for (const key of path) {
    nodes = nodes
      .map((node) => node.properties?.[String(key)] ?? node.items ?? node.additionalProperties)
      .flatMap((child) => (typeof child === 'object' && !Array.isArray(child) ? branches(child) : []));
  }
  return nodes.flatMap(({ properties = {}, propertyNames }) => [
    ...Object.keys(properties),
    ...(typeof propertyNames === 'object' ? (propertyNames.enum ?? []).map(String) : []),
  ]);
}

function unknownKey(path: readonly PropertyKey[], key: string): string {
  const name = (last: string): string => `"${[...path, last].join('.')}"`;
  const nearest = closest(key, knownKeys(path)) as string | undefined;
  if (/(key|secret|token|password)$/i.test(key) && !(nearest && distance(key, nearest) <= 2)) {
    return `unknown key ${name(key)}. Secrets belong in the environment or in .env, never in this file.`;
  }
  return `unknown key ${name(key)}.${nearest ? ` Did you mean ${name(nearest)}?` : ''}`;
}

function explain(issue: z.core.$ZodIssue): string[] {
  if (issue.code === 'unrecognized_keys') return issue.keys.map((key) => unknownKey(issue.path, key));
  if (issue.code === 'invalid_key') return [unknownKey(issue.path.slice(0, -1), String(issue.path.at(-1)))];
  return [`${issue.path.join('.') || 'the settings'}: ${issue.message}`];
}

/** A section left empty in YAML, such as `llm:` with its lines commented out, reads as null and means the defaults. */
function withoutEmpty(input: unknown, depth = 0): unknown {
  if (typeof input !== 'object' || input === null || Array.isArray(input) || depth > MAX_DEPTH) return input;
  const entries = Object.entries(input).filter(([, value]) => value !== null);
  return Object.fromEntries(entries.map(([key, value]) => [key, withoutEmpty(value, depth + 1)]));
}

/** `source` names where the settings came from, for the message. */
export function parseSettings(input: unknown, source = 'settings'): Settings {
  // Settings are parsed once, which does not repay compiling their schema.
  const result = settingsSchema.safeParse(withoutEmpty(input), { jitless: true });
  if (result.success) return result.data;
  const problems = result.error.issues.flatMap(explain).slice(0, 10);
  throw new InputError(problems.map((problem) => `${source}: ${problem}`).join('\n'));
}
