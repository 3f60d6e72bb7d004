/** A failure whose message names the cause and the remedy, so it can be shown to the user as it is. */
export class TribunalError extends Error {
  override name = 'TribunalError';
}

/** A file, option, setting or event that the user must correct. */
export class InputError extends TribunalError {
  override name = 'InputError';
}

/** The exchange's list of markets does not have the symbol: it is mistyped or delisted. */
export class UnlistedError extends InputError {
  override name = 'UnlistedError';
}

/** The exchange could not be asked, or would not answer. It says nothing about orders or balances. */
export class ExchangeError extends TribunalError {
  override name = 'ExchangeError';
}

/** The exchange refuses the key or the region. Trying again cannot help. */
export class ExchangeAccessError extends ExchangeError {
  override name = 'ExchangeAccessError';
}

/** The key is not for the exchange account that holds the position. */
export class WrongAccountError extends ExchangeAccessError {
  override name = 'WrongAccountError';
}

/** The exchange asks for fewer requests, and did not act on this one. */
export class ThrottledError extends ExchangeError {
  override name = 'ThrottledError';

  constructor(
    message: string,
    /** When it may be asked again. */
    readonly retryAt: number,
  ) {
    super(message);
  }
}

/** A model gave no usable reply: unreachable, refused, out of time or unreadable after the repair attempt. */
export class ModelError extends TribunalError {
  override name = 'ModelError';
}

export class BudgetError extends ModelError {
  override name = 'BudgetError';
}

/** Another worker holds what this one needs. The state machine retries it. */
export class BusyError extends TribunalError {
  override name = 'BusyError';
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
