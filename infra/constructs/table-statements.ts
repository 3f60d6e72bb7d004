import { Effect, PolicyStatement } from 'aws-cdk-lib/aws-iam';
import { EVENT_TYPES } from '../../src/adapters/aws/names.js';
import { ALERTS } from '../../src/ports/alert-collections.js';
import { INSTALLATION } from '../../src/wiring/core.js';
import { type Job, MOVES_MONEY } from '../jobs.js';

/** Scan is left out: it names no partition, so no condition on partitions could limit it. */
const READS = ['dynamodb:GetItem', 'dynamodb:BatchGetItem', 'dynamodb:Query'];
const WRITES = ['dynamodb:PutItem', 'dynamodb:DeleteItem'];

/** A partition key is the account and then the collection. */
function partitionsOf(collections: readonly string[]): Record<string, string[]> {
  return { 'dynamodb:LeadingKeys': collections.map((collection) => `*#${collection}`) };
}

export function tableStatements(tableArn: string, { only, reads, writes = [], events = [] }: Job): PolicyStatement[] {
  const use = { actions: [...READS, ...WRITES], resources: [tableArn] };
  if (only) {
    const alerts = events.includes(EVENT_TYPES.notices) ? [ALERTS.name] : [];
    const conditions = { 'ForAllValues:StringLike': partitionsOf([INSTALLATION.name, ...only, ...alerts]) };
    const reading = reads && { ...use, actions: READS, conditions: { 'ForAllValues:StringLike': partitionsOf(reads) } };
    return [{ ...use, conditions }, ...(reading ? [reading] : [])].map((terms) => new PolicyStatement(terms));
  }
  const conditions = { 'ForAnyValue:StringLike': partitionsOf(MOVES_MONEY.filter((name) => !writes.includes(name))) };
  return [new PolicyStatement(use), new PolicyStatement({ ...use, effect: Effect.DENY, actions: WRITES, conditions })];
}
