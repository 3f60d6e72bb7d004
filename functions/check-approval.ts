import { checkApprovalTask } from '../src/steps/cycle/wait-for-people.js';
import { lambdaHandler, withCore } from '../src/wiring/lambda.js';

export const handler = lambdaHandler(withCore, checkApprovalTask);
