import { recordTask } from '../src/steps/cycle/record.js';
import { lambdaHandler, withCore } from '../src/wiring/lambda.js';

export const handler = lambdaHandler(withCore, recordTask);
