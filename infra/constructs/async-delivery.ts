import type { Duration } from 'aws-cdk-lib';
import type { IFunction } from 'aws-cdk-lib/aws-lambda';
import { SqsDestination } from 'aws-cdk-lib/aws-lambda-destinations';
import type { IQueue } from 'aws-cdk-lib/aws-sqs';

/** A queued call is tried again `retryAttempts` times, and not after `maxEventAge`. What fails is kept, with its error. */
export function keepFailures(target: IFunction, deadLetters: IQueue, maxEventAge: Duration, retryAttempts = 2): void {
  target.configureAsyncInvoke({ maxEventAge, retryAttempts, onFailure: new SqsDestination(deadLetters) });
}
