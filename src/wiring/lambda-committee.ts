import type { With } from '../steps/context.js';
import { createCommittee } from './committee.js';
import type { LambdaHost } from './lambda.js';

export async function withCommittee({ core, secrets }: LambdaHost): Promise<With<'committee'>> {
  return { ...core, committee: await createCommittee({ ...core, secrets }) };
}
