import Mustache, { type TemplateSpans } from 'mustache';
import { ROLES } from '../../domain/debate/roles.js';
import { InputError, messageOf } from '../../domain/errors.js';

const SITUATION = ['market', 'symbol', 'price', 'regime', 'position', 'account', 'facts', 'question'] as const;
const ANALYST = [...SITUATION, 'reading'] as const;
/** Neither advocate has a slot for the other's case, so no template can show it. */
const ADVOCATE = [...SITUATION, 'reports'] as const;

const SLOTS = {
  situation: SITUATION,
  technical: ANALYST,
  onchain: ANALYST,
  sentiment: [...ANALYST, 'headlines'],
  fundamental: ANALYST,
  risk: ANALYST,
  revision: ['own_report', 'reports'],
  bull: ADVOCATE,
  bear: ADVOCATE,
  judge: [...ADVOCATE, 'sizing', 'consensus', 'headlines', 'guests', 'debate_summary', 'regime_signal', 'lessons'],
} as const;

const TEMPLATE_NAMES = [...ROLES, 'revision', 'situation'] as const;
type TemplateName = (typeof TEMPLATE_NAMES)[number];
export type Templates = Record<TemplateName, string>;

/** An empty slot also leaves out its `{{#section}}`. */
export type Slots<Name extends TemplateName> = Record<(typeof SLOTS)[Name][number], string>;

function checkSpans(name: TemplateName, spans: TemplateSpans): void {
  const slots: readonly string[] = SLOTS[name];
  for (const [type, value, , , inner] of spans) {
    if (type === '>' && (value !== 'situation' || name === 'situation' || name === 'revision')) {
      throw new Error(`it cannot include "${value}". A role's template can include {{> situation }}`);
    }
    if (['name', '&', '#', '^'].includes(type) && !slots.includes(value)) {
      throw new Error(`it has no slot {{ ${value} }}. Its slots are ${slots.join(', ')}`);
    }
    if (Array.isArray(inner)) checkSpans(name, inner);
  }
}

export interface PromptFile {
  path: string;
  text: string;
}

/** Throws an InputError for a file that no role reads, is empty or malformed, or names a slot that it does not have. */
export function checkedTemplates(files: Map<string, PromptFile>): Templates {
  for (const [given, { path, text }] of files) {
    try {
      const name = TEMPLATE_NAMES.find((known) => known === given);
      if (!name) throw new Error(`no role reads it. Name it one of ${TEMPLATE_NAMES.join(', ')}`);
      if (text.trim() === '') throw new Error('it is empty. Delete it to use the shipped one');
      if (/[\0\ufffd]/.test(text)) throw new Error('it is not UTF-8 text. Save it as UTF-8');
      checkSpans(name, Mustache.parse(text));
    } catch (error) {
      throw new InputError(`The prompt ${path} cannot be used: ${messageOf(error)}.`);
    }
  }
  return Object.fromEntries([...files].map(([name, { text }]) => [name, text])) as Templates;
}

/** Slot values are never read as templates, so braces in a headline stay text. */
export function fill<Name extends TemplateName>(templates: Templates, name: Name, slots: Slots<Name>): string {
  return Mustache.render(templates[name], slots, { situation: templates.situation }, { escape: String }).trim();
}
