import type { Action } from '../../../domain/risk/action.js';
import { type Child, el } from '../dom.js';
import { amount, fixed, percent, price, words } from '../format.js';
import { nameOf } from '../labels.js';
import { badge, card, message, meter, pairs } from '../widgets.js';

const LIMIT = 'limit_';
/** Recorded as holds, though an order may have gone out. */
const UNSETTLED = ['entry_unresolved', 'exit_pending', 'run_failed'];

function numberPair(name: string, value: number, currency: string): [string, Child] {
  if (name.endsWith('_pct'))
    return [name === 'stop_pct' ? 'Stop distance' : nameOf(name.slice(0, -4)), percent(value, 2)];
  if (name === 'win_rate') return ['Kelly win rate', percent(100 * value, 1)];
  if (name === 'payoff') return ['Kelly payoff', fixed(value, 2)];
  return [nameOf(name), /^(equity|notional|at_risk)$/.test(name) ? `${fixed(value, 2)} ${currency}` : amount(value)];
}

/** What each limit would have allowed. The least of them is the size. */
function limitBars({ numbers, code, kind }: Action, currency: string): Child {
  const limits = Object.entries(numbers)
    .filter(([name]) => name.startsWith(LIMIT))
    .map(([name, allowed]) => ({ name: name.slice(LIMIT.length), allowed }))
    .sort((a, b) => a.allowed - b.allowed);
  const most = limits.at(-1)?.allowed;
  if (most === undefined) return null;
  const bars = limits.map(({ name, allowed }, index) => {
    const binds = kind === 'enter' ? name === code : index === 0;
    return el(
      'li',
      binds ? 'binds' : '',
      el('span', '', nameOf(name)),
      meter(allowed / most, binds ? 'accent' : 'plain'),
      el('span', 'num', fixed(allowed)),
    );
  });
  return [el('h3', '', `What each limit allows, in ${currency}`), el('ul', 'limits', bars)];
}

export function sizingCard(action: Action, currency: string): HTMLElement {
  const { kind, code, side, quantity, proposal, numbers } = action;
  if (UNSETTLED.includes(code)) return card('Order', el('code', '', code), el('p', 'prose', message(action.message)));
  const refused = kind === 'hold' && proposal;
  return card(
    { enter: 'How the size was reached', exit: 'Exit', hold: refused ? 'Which gate held' : 'Why there was no order' }[
      kind
    ],
    [
      el('code', '', code),
      badge({ enter: 'Entered', exit: 'Exited', hold: 'Held' }[kind], kind === 'hold' ? 'plain' : 'accent'),
    ],
    el('p', 'prose', message(action.message)),
    pairs([
      ['Size', side && quantity && `${words(side)} ${amount(quantity)}`],
      ['Price', action.price && price(action.price)],
      ['Stop', action.stop && price(action.stop)],
      ['Refused entry', refused && `${words(refused.side)} at ${price(refused.price)}`],
      ['Its stop', refused && price(refused.stop)],
      ['Takes profit', proposal && (proposal.trails ? 'By trailing stop' : price(proposal.target))],
      ...Object.entries(numbers)
        .filter(([name]) => !name.startsWith(LIMIT))
        .map(([name, value]) => numberPair(name, value, currency)),
    ]),
    limitBars(action, currency),
  );
}
