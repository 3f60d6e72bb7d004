import type { Case } from '../../../domain/debate/replies.js';
import type { Decision } from '../../../domain/records/decision.js';
import { type Child, el } from '../dom.js';
import { amount, signed } from '../format.js';
import type { Tone } from '../labels.js';
import { badge, card, empty, meter, note, prose } from '../widgets.js';

type Argument = Case['arguments'][number];

function citation(
  { fact, value, actual, matches }: Argument['evidence'][number],
  meanings: Record<string, string>,
): HTMLElement {
  const check = actual === null ? 'not in the snapshot' : `the snapshot says ${amount(actual)}`;
  return el(
    'li',
    { class: matches ? 'holds' : 'fails', title: Object.hasOwn(meanings, fact) ? meanings[fact] : undefined },
    el(
      'span',
      { class: matches ? 'good' : 'bad', role: 'img', 'aria-label': matches ? 'Matches:' : 'Wrong:' },
      matches ? '✓ ' : '✗ ',
    ),
    el('bdi', '', fact),
    ` ${amount(value)}`,
    !matches && `, ${check}`,
  );
}

function side(name: string, tone: Tone, plea: Case | null, meanings: Record<string, string>): HTMLElement {
  const title = el('strong', tone, name);
  if (!plea) return el('div', 'case', el('p', 'who', title), empty('No case was heard.'));
  const { confidence, statedConfidence, speaker } = plea;
  const cut =
    confidence !== statedConfidence && el('small', 'bad', `Stated ${statedConfidence}, cut by the fact check`);
  const points = plea.arguments.map(({ claim, evidence, verified }) =>
    el(
      'li',
      verified ? 'argument' : 'argument unverified',
      prose(claim),
      el(
        'ul',
        'citations',
        !verified && el('li', 'flag', badge('Unverified', 'bad')),
        evidence.map((each) => citation(each, meanings)),
      ),
    ),
  );
  return el(
    'div',
    'case',
    el(
      'p',
      'who',
      title,
      el('small', 'muted', speaker),
      meter(confidence / 100, tone),
      el('strong', '', String(confidence)),
    ),
    cut,
    el('ol', '', points),
  );
}

export function casesCard({ bull, bear, summary }: Decision, meanings: Record<string, string>): Child {
  if (!bull && !bear) return null;
  const regimeSignal = summary?.regimeSignal ?? null;
  return card(
    'Bull and bear',
    el('span', 'muted', 'Every cited number is checked against the snapshot'),
    el('div', 'cases', side('Bull', 'up', bull, meanings), side('Bear', 'down', bear, meanings)),
    summary && note(summary.text, regimeSignal !== null && ` Regime signal ${signed(regimeSignal)}.`),
  );
}
