import { checkExchange } from '../src/wiring/exchange.js';
import { lambdaHandler, withCore } from '../src/wiring/lambda.js';

/** Asks from the address that orders will come from, which a check on the user's machine cannot do. */
export const handler = lambdaHandler(withCore, (core, _event, { secrets }) => checkExchange({ ...core, secrets }));
