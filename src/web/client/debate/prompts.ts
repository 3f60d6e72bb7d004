import type { CallRecord } from '../../../domain/debate/usage.js';
import { messageOf } from '../../../domain/errors.js';
import type { Decision } from '../../../domain/records/decision.js';
import type { Source } from '../../page-data.js';
import { el, fill } from '../dom.js';
import { dollars, fixed, words } from '../format.js';
import { nameOf } from '../labels.js';
import { badge, card, disclosure, message, note, pairs } from '../widgets.js';

function callDetails(call: CallRecord, index: number): HTMLElement {
  const { role, purpose, speaker, latencyMs, costUsd, problem, messages, reply } = call;
  const summary = [
    nameOf(role),
    purpose !== 'answer' && ` (${purpose})`,
    el('span', 'muted', ` · ${speaker} · ${fixed(latencyMs / 1000, 1)} s · ${dollars(costUsd)} `),
    problem !== null && badge('Unusable', 'bad'),
  ];
  const texts = [...messages, { role: 'reply', content: reply }].map((each) => [
    el('h3', '', words(each.role)),
    el('pre', { tabindex: 0 }, each.content),
  ]);
  return disclosure(`call-${index}`, summary, problem !== null && el('p', 'prose bad', problem), texts);
}

export function promptsCard({ id, usage, versions }: Decision, source: Source): HTMLElement {
  const title = 'Prompts and cost';
  const config = el('span', 'muted', `config ${versions.config} · prompts ${versions.prompts}`);
  if (usage.calls === 0) return card(title, config, note('No model was called, so there are no prompts and no cost.'));

  const list = el('div');
  const prompts = disclosure('prompts', 'Every prompt and reply', list);
  // Prompts are most of a debate's size, so they are read only when asked for.
  prompts.addEventListener('toggle', async () => {
    if (!prompts.open || list.querySelector('details')) return;
    fill(list, note('Loading…'));
    const calls = await source.calls(id).catch(messageOf);
    fill(
      list,
      typeof calls === 'string'
        ? note(message(calls))
        : (calls?.map(callDetails) ?? note('These prompts are not in the report.')),
    );
  });
  return card(
    title,
    config,
    pairs([
      ['Cost', dollars(usage.costUsd)],
      ['Calls', fixed(usage.calls)],
      ['Unusable replies', fixed(usage.unusable)],
      ['Tokens in', fixed(usage.inputTokens)],
      ['Tokens out', fixed(usage.outputTokens)],
    ]),
    prompts,
  );
}
