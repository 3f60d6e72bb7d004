import type { With } from '../steps/context.js';
import { createExchange } from './exchange.js';
import type { LambdaHost } from './lambda.js';
import { withMarket } from './lambda-market.js';

export function withExchange(host: LambdaHost): With<'market' | 'exchange'> {
  const context = withMarket(host);
  return { ...context, exchange: createExchange({ ...context, secrets: host.secrets }) };
}
