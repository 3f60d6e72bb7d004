import { Duration, Stack } from 'aws-cdk-lib';
import { PolicyStatement, Role, ServicePrincipal } from 'aws-cdk-lib/aws-iam';
import type { IFunction } from 'aws-cdk-lib/aws-lambda';
import { CfnSchedule, ContextAttribute } from 'aws-cdk-lib/aws-scheduler';
import type { IQueue } from 'aws-cdk-lib/aws-sqs';
import { Construct } from 'constructs';
import { WAKE_EVENT } from '../../src/adapters/aws/names.js';
import type { Settings } from '../../src/domain/settings/settings.js';
import { type JobName, jobsFor } from '../jobs.js';
import { schedulerExpressions } from '../scheduler-cron.js';
import { keepFailures } from './async-delivery.js';

export interface TriggerProps {
  settings: Settings;
  functions: Record<JobName, IFunction>;
  deadLetters: IQueue;
}

/** `Intl` takes a zone in any letter case, and Scheduler does not. */
function zoneName(timeZone: string): string {
  const known = new Intl.DateTimeFormat('en', { timeZone }).resolvedOptions().timeZone;
  return known.toLowerCase() === timeZone.toLowerCase() || !/^[A-Z].*\/[A-Z]/.test(timeZone) ? known : timeZone;
}

const TICK = { scheduledTime: ContextAttribute.scheduledTime };

/** The zoned windows, the two monitors' minutes, and a daily call of the functions that must not be idle. */
export class Schedules extends Construct {
  constructor(scope: Construct, id: string, { settings, functions, deadLetters }: TriggerProps) {
    super(scope, id);
    const { cron, timezone, catchUpMinutes } = settings.schedule;
    const conditions = { StringEquals: { 'aws:SourceAccount': Stack.of(this).account } };
    const role = new Role(this, 'Role', { assumedBy: new ServicePrincipal('scheduler.amazonaws.com', { conditions }) });
    role.addToPolicy(new PolicyStatement({ actions: ['sqs:SendMessage'], resources: [deadLetters.queueArn] }));

    const add = (id: string, job: JobName, expression: string, maxAge: Duration, input: object = TICK): void => {
      const arn = functions[job].functionArn;
      role.addToPolicy(new PolicyStatement({ actions: ['lambda:InvokeFunction'], resources: [arn] }));
      new CfnSchedule(this, id, {
        scheduleExpression: expression,
        scheduleExpressionTimezone: zoneName(timezone),
        flexibleTimeWindow: { mode: 'OFF' },
        target: {
          arn,
          roleArn: role.roleArn,
          input: JSON.stringify(input),
          retryPolicy: { maximumEventAgeInSeconds: maxAge.toSeconds(), maximumRetryAttempts: 20 },
          deadLetterConfig: { arn: deadLetters.queueArn },
        },
      }).node.addDependency(role);
    };

    const catchUp = Duration.minutes(catchUpMinutes);
    for (const [index, expression] of schedulerExpressions(cron).entries()) {
      add(`Window${index + 1}`, 'start-window', expression, catchUp);
    }
    keepFailures(functions['start-window'], deadLetters, Duration.minutes(Math.min(catchUpMinutes, 360)));

    // The next minute is a monitor's retry. The market monitor's failures are counted by an alarm of their own.
    const once = { maxEventAge: Duration.minutes(2), retryAttempts: 0 };
    add('Market', 'watch-market', 'rate(1 minute)', Duration.minutes(1));
    functions['watch-market'].configureAsyncInvoke(once);
    add('News', 'watch-news', 'rate(1 minute)', Duration.minutes(1));
    keepFailures(functions['watch-news'], deadLetters, once.maxEventAge, once.retryAttempts);

    // Lambda deactivates a function in a VPC after 14 idle days, and refuses its next call: an order, or `close`.
    for (const [job] of jobsFor(settings)) {
      if (!functions[job].isBoundToVpc || job === 'watch-market') continue;
      add(`Wake-${job}`, job, 'rate(1 day)', Duration.hours(1), WAKE_EVENT);
    }
  }
}
