import type { Row } from '../../page-data.js';
import { button, type Child, el, fill } from '../dom.js';
import { counted, dateTime, price, words } from '../format.js';
import { nameOf, OUTCOMES } from '../labels.js';
import type { Model, View } from '../model.js';
import { type Column, pager, table } from '../table.js';
import { badge, card, gain, regimeLabel, select, signalBadge } from '../widgets.js';

const KINDS: Record<string, (row: Row) => boolean> = {
  'All decisions': () => true,
  'Entries and exits': ({ action }) => action !== 'hold',
  'Refused by a gate': ({ action, signal, code }) =>
    action === 'hold' && signal !== null && signal !== 'HOLD' && !/^(position_open|nothing_to_sell)$/.test(code),
  'Judge held': ({ code }) => code === 'judge_hold',
  Skipped: ({ status }) => status === 'skipped',
  Failed: ({ status }) => status === 'failed',
};

function verdictCell({ status, signal, confidence }: Row): Child {
  if (signal === null) return badge('FAILED', 'bad');
  return status === 'skipped' ? el('span', 'muted', 'Skipped') : [signalBadge(signal), ` ${confidence}`];
}

function actionCell({ action, code }: Row): Child {
  return action === 'hold'
    ? el('span', 'muted', nameOf(code))
    : badge(action === 'enter' ? 'Entered' : 'Exited', 'accent');
}

function outcomeCell({ actual_outcome: outcome, pnl }: Row): Child {
  const { tone, meaning } = OUTCOMES[outcome];
  const traded = tone !== 'plain';
  return el('span', { class: traded ? tone : 'muted', title: meaning }, words(outcome), traded && [' ', gain(pnl)]);
}

/** The day and the time stand on two lines on a phone. */
export function timeCell(time: number): Child {
  const [day, clock] = dateTime(time).split(' ');
  return [day, ' ', el('span', 'clock', clock)];
}

export function symbolColumn<T extends { symbol: string }>(symbols: readonly string[]): Column<T>[] {
  const cell = ({ symbol }: T): Child => {
    const [base, quote] = symbol.split('/');
    return [base, el('span', 'wide', `/${quote}`)];
  };
  return symbols.length > 1 ? [{ title: 'Symbol', cell }] : [];
}

export function decisionTable(model: Model, rows: readonly Row[]): HTMLElement {
  const { overview } = model;
  const columns: Column<Row>[] = [
    { title: 'Time', cell: ({ time }) => timeCell(time) },
    ...symbolColumn(overview.symbols),
    { title: 'Regime', cell: ({ regime }) => regimeLabel(regime), style: 'wide' },
    { title: 'Verdict', cell: verdictCell },
    { title: 'Action', cell: actionCell, style: 'wraps' },
    { title: 'Reason', cell: ({ reason }) => el('span', { title: reason }, reason), style: 'wide grow' },
    { title: 'Price', cell: (row) => price(row.price), style: 'wide num' },
    {
      title: `${overview.scoreboard.horizonHours} h later`,
      cell: ({ move_pct }) => gain(move_pct, '%'),
      style: 'wide num',
    },
    { title: 'Outcome', cell: (row) => outcomeCell(model.settled(row)), style: 'num wraps' },
  ];
  return table('Decisions', columns, rows, ({ id }) => id);
}

export function decisionsView(model: Model): View {
  const { symbols } = model.overview;
  const filter = { kind: 'All decisions', symbol: '', text: '' };
  const list = pager<Row>('No decision matches.', (rows) => decisionTable(model, rows));
  const total = el('span', 'muted');

  function refresh(): void {
    const { rows, moreRows, loadingRows } = model;
    const isKind = KINDS[filter.kind] ?? Boolean;
    const text = filter.text.trim().toLowerCase().replace(/^#/, '');
    const mentions = (row: Row): boolean =>
      `${row.id} ${dateTime(row.time)} ${row.regime} ${row.signal} ${nameOf(row.code)} ${words(row.actual_outcome)} ${row.reason}`
        .toLowerCase()
        .includes(text);
    list.show(
      rows.filter((row) => isKind(row) && (!filter.symbol || row.symbol === filter.symbol) && (!text || mentions(row))),
    );
    const older = loadingRows
      ? ', loading older…'
      : [' ', button({ 'data-key': 'older' }, 'Load older', () => void model.loadOlder())];
    fill(total, counted(rows.length, 'decision'), moreRows && older);
  }

  const set = (name: keyof typeof filter) => (value: string) => {
    filter[name] = value;
    list.rewind();
    refresh();
  };
  const search = el('input', {
    type: 'search',
    placeholder: 'Date, id, regime or reason',
    'aria-label': 'Search decisions',
  });
  search.addEventListener('input', () => set('text')(search.value));
  const filters = el(
    'div',
    'filters',
    select(
      'Kind',
      Object.keys(KINDS).map((kind) => [kind, kind]),
      set('kind'),
    ),
    symbols.length > 1 &&
      select('Symbol', [['', 'All symbols'], ...symbols.map((each): [string, string] => [each, each])], set('symbol')),
    search,
  );
  return { element: card('Decisions', total, filters, list.element), refresh };
}
