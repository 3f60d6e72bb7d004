import { executeTask } from '../src/steps/cycle/execute.js';
import { lambdaHandler } from '../src/wiring/lambda.js';
import { withExchange } from '../src/wiring/lambda-exchange.js';

export const handler = lambdaHandler(withExchange, executeTask);
