import { join } from 'node:path';
import { CfnOutput, Duration, RemovalPolicy, Stack, type StackProps, Validations } from 'aws-cdk-lib';
import { EventBus } from 'aws-cdk-lib/aws-events';
import type { IFunction } from 'aws-cdk-lib/aws-lambda';
import { LogGroup } from 'aws-cdk-lib/aws-logs';
import { Queue, QueueEncryption } from 'aws-cdk-lib/aws-sqs';
import type { Construct } from 'constructs';
import { SETTINGS_METADATA } from '../../src/adapters/aws/names.js';
import { encodeSettings } from '../../src/adapters/aws/stacks.js';
import type { Settings } from '../../src/domain/settings/settings.js';
import { Alarms } from '../constructs/alarms.js';
import { ChatEndpoint } from '../constructs/chat-endpoint.js';
import { addDashboard } from '../constructs/dashboard.js';
import { debateMachine, taskTimeoutSeconds } from '../constructs/debate-machine.js';
import { FixedIp } from '../constructs/fixed-ip.js';
import { JobFunction } from '../constructs/job-function.js';
import { Rules } from '../constructs/rules.js';
import { Schedules } from '../constructs/schedules.js';
import { type JobName, jobsFor } from '../jobs.js';

interface Props extends StackProps {
  settings: Settings;
  /** Holds one folder a function. */
  bundles: string;
}

/** Everything but the table. It holds no state, so it can be destroyed and deployed again at will. */
export class TribunalStack extends Stack {
  constructor(scope: Construct, id: string, { settings, bundles, ...props }: Props) {
    super(scope, id, { ...props, description: "Tribunal's functions, state machine, triggers and alarms" });
    const { name, logDays, fixedIp } = settings.aws;
    this.addMetadata(SETTINGS_METADATA, encodeSettings(settings));

    const bus = new EventBus(this, 'Bus', { eventBusName: name });
    const logGroup = new LogGroup(this, 'Logs', {
      logGroupName: `/tribunal/${name}`,
      retention: logDays,
      removalPolicy: RemovalPolicy.DESTROY,
    });
    const deadLetters = new Queue(this, 'DeadLetters', {
      retentionPeriod: Duration.days(14),
      encryption: QueueEncryption.SQS_MANAGED,
      enforceSSL: true,
    });
    Validations.of(deadLetters).acknowledge({ id: 'AwsSolutions-SQS3', reason: 'This is the dead-letter queue.' });
    const network = fixedIp ? new FixedIp(this, 'FixedIp').network : undefined;

    const functions = Object.fromEntries(
      jobsFor(settings).map(([jobName, job]): [JobName, IFunction] => {
        const timed = { timeoutSeconds: taskTimeoutSeconds(jobName), ...job };
        const bundle = join(bundles, jobName);
        return [jobName, new JobFunction(this, jobName, { name, job: timed, bundle, bus, logGroup, network }).function];
      }),
    ) as Record<JobName, IFunction>;
    const machine = debateMachine(this, name, functions);

    new Schedules(this, 'Schedules', { settings, functions, deadLetters });
    new Rules(this, 'Rules', { settings, functions, deadLetters, bus });
    if (settings.chat.feishu) new ChatEndpoint(this, 'Chat', { functions, deadLetters });
    const watched = { settings, machine, monitor: functions['watch-market'], deadLetters };
    const dashboardUrl = addDashboard(this, { ...watched, logGroup, alarms: new Alarms(this, 'Alarms', watched).all });

    new CfnOutput(this, 'StateMachine', { value: machine.stateMachineArn });
    new CfnOutput(this, 'Dashboard', { value: dashboardUrl });
    new CfnOutput(this, 'DeadLetterQueue', { value: deadLetters.queueUrl });
  }
}
