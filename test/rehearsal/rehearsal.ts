import Big from 'big.js';
import { rehearse } from '../../src/steps/rehearsal/rehearse.js';
import { openAccount, SYMBOL } from '../support/venues/account.js';

export const OWN_COINS = '2';

/** A demo account on a loopback venue. On spot the user holds coins of their own. */
export async function demoAccount(context, options) {
  const spot = options.market === 'spot';
  const account = await openAccount(context, { mode: 'demo', balances: spot ? { BTC: OWN_COINS } : {}, ...options });
  const { book } = account.venue;
  const gained = () => (spot ? book.balance('BTC').minus(OWN_COINS) : book.position('BTC'));
  return {
    ...account,
    book,
    gained,
    rehearse: (more) => rehearse(account, SYMBOL, more),
    /** By the venue's own book: no order rests, nothing sellable is held, and none of the user's coins is gone. */
    isClean: () => book.open('BTC').length === 0 && gained().gte(0) && gained().lt(Big(book.step)),
  };
}

export const statuses = ({ checks }) => Object.fromEntries(checks.map(({ name, status }) => [name, status]));
