import type { With } from '../steps/context.js';
import type { LambdaHost } from './lambda.js';
import { createMarket } from './market.js';

export function withMarket({ core }: LambdaHost): With<'market'> {
  return { ...core, market: createMarket(core.settings, core.clock) };
}
