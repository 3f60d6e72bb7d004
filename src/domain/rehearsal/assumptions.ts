import type { Settings } from '../settings/settings.js';

export type CheckName =
  | 'Account'
  | 'Unknown stop'
  | 'Entry'
  | 'Cancel'
  | 'Cancelled stop'
  | 'Stop'
  | 'Locked coins'
  | 'Fills'
  | 'Move'
  | 'Old stop'
  | 'Exit'
  | 'Stop ends'
  | 'Last stop'
  | 'Clean-up';

export interface RehearsalCheck {
  name: CheckName;
  /** `skip`: the venue did not answer, or not with what the check needs. */
  status: 'ok' | 'fail' | 'skip';
  detail: string;
}

export interface Outcome {
  text: string;
  status: 'held' | 'failed' | 'not_shown';
  detail: string;
}

type Assumption = { market?: Settings['exchange']['market']; text: string } & (
  | { check: CheckName }
  | { outOfReach: string }
);

const ON_EVERY_VENUE: Assumption[] = [
  { text: 'The demo services answer like the live ones', outOfReach: 'A rehearsal asks the demo service alone.' },
  { text: 'Only HMAC keys have been tested', outOfReach: 'The checks hold for your kind of key alone.' },
  { text: 'The rate limits are the published ones', outOfReach: 'A rehearsal stays far below them.' },
  { text: 'A throttled request was not acted on', outOfReach: 'A rehearsal provokes no throttling.' },
  {
    text: "Stops set in the apps are listed as the API's documents describe them",
    outOfReach: 'It takes a stop set in the app.',
  },
  {
    market: 'perpetual',
    text: 'A reduce-only exit is taken while a reduce-only stop for the whole position rests',
    check: 'Exit',
  },
];

/** In the words of "What has never been tried" in docs/going-live.md. A test holds the two equal. */
export const ASSUMPTIONS: Record<string, Assumption[]> = {
  all: ON_EVERY_VENUE,
  binance: [
    { market: 'spot', text: 'A stop cancelled by hand is still found by its client id', check: 'Cancelled stop' },
    {
      market: 'spot',
      text: 'Cancel-and-replace takes an untriggered stop for `NEW`, and frees its coins for the new order',
      check: 'Move',
    },
    { market: 'perpetual', text: 'Two reduce-only stops for one position may rest together', check: 'Move' },
    { market: 'perpetual', text: 'An unknown stop is answered with -2013', check: 'Unknown stop' },
    { market: 'perpetual', text: '`accountAlias` never changes', outOfReach: 'One look cannot show that.' },
  ],
  okx: [
    { market: 'spot', text: 'A spot stop can be amended', check: 'Move' },
    {
      market: 'spot',
      text: 'A cancelled stop is in the history list at once',
      outOfReach: 'That list is read only when many stops are looked up together.',
    },
    { text: 'An unknown stop is answered with 51603', check: 'Unknown stop' },
    { market: 'spot', text: 'A resting spot stop locks its coins', check: 'Locked coins' },
    {
      market: 'perpetual',
      text: 'Funding reaches the bills archive promptly',
      outOfReach: 'It takes a position that is held through a funding time.',
    },
  ],
  bybit: [
    {
      market: 'spot',
      text: 'A spot stop keeps its id when it triggers, and its direction when it is amended',
      outOfReach: 'It takes a stop that triggers.',
    },
    {
      text: 'Fills are found by `orderLinkId`, a week at a time',
      outOfReach: 'It takes an order that is too old to be found itself.',
    },
    {
      market: 'spot',
      text: 'A spot OCO is cancelled with `orderFilter: OcoOrder`',
      outOfReach: 'It takes an OCO set in the app.',
    },
    { market: 'perpetual', text: 'A reduce-only stop ends with its position', check: 'Stop ends' },
  ],
};

const OUTCOMES = { ok: 'held', fail: 'failed', skip: 'not_shown' } as const;

/** What the checks say about each assumption on this venue. */
export function outcomesOf(checks: readonly RehearsalCheck[], { id, market }: Settings['exchange']): Outcome[] {
  return [...ON_EVERY_VENUE, ...(ASSUMPTIONS[id] ?? [])].map((assumption) => {
    const notShown = (detail: string): Outcome => ({ text: assumption.text, status: 'not_shown', detail });
    if ('outOfReach' in assumption) return notShown(assumption.outOfReach);
    if (assumption.market && assumption.market !== market)
      return notShown(`Rehearse with exchange.market: ${assumption.market}.`);
    const check = checks.find(({ name }) => name === assumption.check);
    if (!check) return notShown('The rehearsal did not get to check it.');
    return { text: assumption.text, status: OUTCOMES[check.status], detail: check.detail };
  });
}
