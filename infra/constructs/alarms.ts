import { Duration, Stack } from 'aws-cdk-lib';
import {
  Alarm,
  type AlarmProps,
  type IAlarm,
  type IMetric,
  Metric,
  TreatMissingData,
} from 'aws-cdk-lib/aws-cloudwatch';
import { SnsAction } from 'aws-cdk-lib/aws-cloudwatch-actions';
import { PolicyStatement, ServicePrincipal } from 'aws-cdk-lib/aws-iam';
import type { IFunction } from 'aws-cdk-lib/aws-lambda';
import { Topic } from 'aws-cdk-lib/aws-sns';
import { EmailSubscription } from 'aws-cdk-lib/aws-sns-subscriptions';
import type { IQueue } from 'aws-cdk-lib/aws-sqs';
import type { IStateMachine } from 'aws-cdk-lib/aws-stepfunctions';
import { Construct } from 'constructs';
import { METRIC_NAMESPACE } from '../../src/adapters/aws/names.js';
import type { AlertCode } from '../../src/domain/records/notice.js';
import type { Settings } from '../../src/domain/settings/settings.js';
import { SILENT_MINUTES, SILENT_MONITOR } from '../../src/domain/triggers/silence.js';

export interface Watched {
  settings: Settings;
  machine: IStateMachine;
  monitor: IFunction;
  deadLetters: IQueue;
}

const period = Duration.minutes(5);

/** What is at stake, by the alert that the functions count. */
const ALERTS: Partial<Record<AlertCode, string>> = {
  missed_window: 'A scheduled window did not run. No entry was considered and no open position was reviewed.',
  unresolved_order:
    'An order was sent and its fate is unknown. The account may hold a position with no stop, and entries are blocked.',
  no_stop: 'A position has or had no stop at the exchange. Its loss has no limit until a stop rests or it is closed.',
  key_rejected:
    'The exchange refuses the key or the address. No target is taken, no stop moved and no position closed.',
  protection_lock: 'Losses have reached a protection limit. Entries are locked; stops and exits still work.',
  budget_spent: 'The model budget is spent. Debates fail until it renews, so no judge can enter or exit.',
};

/** One of the metrics that the functions write into their logs. */
export function ownMetric({ aws }: Settings, metricName: string): Metric {
  const dimensionsMap = { service: aws.name };
  return new Metric({ namespace: METRIC_NAMESPACE, metricName, dimensionsMap, statistic: 'Sum', period });
}

export class Alarms extends Construct {
  /** By name, because moto, which the tests deploy to, cannot resolve a reference to an alarm. */
  readonly all: IAlarm[] = [];

  constructor(scope: Construct, id: string, { settings, machine, monitor, deadLetters }: Watched) {
    super(scope, id);
    const { name, alarmEmail } = settings.aws;
    const topic = new Topic(this, 'Topic', { displayName: 'Tribunal', enforceSSL: true });
    // A topic with a policy of its own no longer has the default one, which is what let CloudWatch publish.
    topic.addToResourcePolicy(
      new PolicyStatement({
        principals: [new ServicePrincipal('cloudwatch.amazonaws.com')],
        actions: ['sns:Publish'],
        resources: [topic.topicArn],
        conditions: { StringEquals: { 'aws:SourceAccount': Stack.of(this).account } },
      }),
    );
    if (alarmEmail) topic.addSubscription(new EmailSubscription(alarmEmail));

    const add = (code: string, atStake: string, metric: IMetric, props: Partial<AlarmProps> = {}): void => {
      const title = code.replaceAll('_', '-');
      const alarmName = `${name}-${title}`;
      const alarm = new Alarm(this, title, {
        alarmName,
        alarmDescription: `${atStake} What to do: docs/runbook.md#${title}`,
        metric,
        threshold: 1,
        evaluationPeriods: 1,
        treatMissingData: TreatMissingData.NOT_BREACHING,
        ...props,
      });
      alarm.addAlarmAction(new SnsAction(topic));
      this.all.push(Alarm.fromAlarmName(alarm, 'ByName', alarmName));
    };

    // Counted by Step Functions, so it sounds for a run that could not even record its failure.
    add(
      'run_failed',
      'A run failed. Its verdict was not reached or not carried out, so an entry or an exit may have been missed.',
      machine.metricFailed({ period }),
    );
    for (const [code, atStake] of Object.entries(ALERTS)) add(code, atStake, ownMetric(settings, code));
    add(
      'silent_monitor',
      SILENT_MONITOR,
      // Each call counts 0 or 1, so a mean of 1 is a period with no clean pass, and no value is one with no pass at all.
      // CloudWatch looks a few periods further back before it counts values as missing, so the period is short.
      monitor.metricErrors({ statistic: 'Average', period: Duration.minutes(1) }),
      { evaluationPeriods: SILENT_MINUTES, treatMissingData: TreatMissingData.BREACHING },
    );
    add(
      'dead_letters',
      'A trigger, a close request, a news check or a chat message failed for good, so it did not happen.',
      deadLetters.metricApproximateNumberOfMessagesVisible({ period }),
    );
  }
}
