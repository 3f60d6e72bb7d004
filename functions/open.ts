import { openTask } from '../src/steps/cycle/open.js';
import { lambdaHandler } from '../src/wiring/lambda.js';
import { withExchange } from '../src/wiring/lambda-exchange.js';

export const handler = lambdaHandler(withExchange, openTask);
