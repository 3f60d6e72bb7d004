import { collectGuestsTask } from '../src/steps/cycle/wait-for-people.js';
import { lambdaHandler } from '../src/wiring/lambda.js';
import { withMarket } from '../src/wiring/lambda-market.js';

export const handler = lambdaHandler(withMarket, collectGuestsTask);
