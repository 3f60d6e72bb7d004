import { reviseTask } from '../src/steps/cycle/deliberate.js';
import { lambdaHandler } from '../src/wiring/lambda.js';
import { withCommittee } from '../src/wiring/lambda-committee.js';

export const handler = lambdaHandler(withCommittee, reviseTask);
