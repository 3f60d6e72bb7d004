import type { With } from '../steps/context.js';
import { createFeeds } from './feeds.js';
import type { LambdaHost } from './lambda.js';

export function withFeeds({ core, secrets }: LambdaHost): With<'feeds'> {
  return { ...core, feeds: createFeeds({ ...core, secrets }) };
}
