import { detectRegimeTask } from '../src/steps/cycle/detect-regime.js';
import { lambdaHandler } from '../src/wiring/lambda.js';
import { withFeeds } from '../src/wiring/lambda-feeds.js';
import { withMarket } from '../src/wiring/lambda-market.js';

export const handler = lambdaHandler((host) => ({ ...withMarket(host), ...withFeeds(host) }), detectRegimeTask);
