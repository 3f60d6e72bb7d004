import { gateTask } from '../src/steps/cycle/gate.js';
import { lambdaHandler, withCore } from '../src/wiring/lambda.js';

export const handler = lambdaHandler(withCore, gateTask);
