import { CfnOutput, Duration, Stack } from 'aws-cdk-lib';
import { EventBus, type EventPattern, type IEventBus, Rule } from 'aws-cdk-lib/aws-events';
import { LambdaFunction } from 'aws-cdk-lib/aws-events-targets';
import { ManagedPolicy } from 'aws-cdk-lib/aws-iam';
import { Construct } from 'constructs';
import { EVENT_SOURCE, EVENT_TYPES } from '../../src/adapters/aws/names.js';
import type { JobName } from '../jobs.js';
import { allowEvents } from './allow-events.js';
import { keepFailures } from './async-delivery.js';
import type { TriggerProps } from './schedules.js';

/** An event that is older than this describes a market that has moved on. */
const MAX_AGE = Duration.minutes(30);

/** From events to functions. A rule cannot name an execution, so a function starts each run. */
export class Rules extends Construct {
  constructor(scope: Construct, id: string, props: TriggerProps & { bus: IEventBus }) {
    super(scope, id);
    const { settings, functions, deadLetters, bus } = props;
    // By name, because moto, which the tests deploy to, cannot resolve a reference to a bus.
    const eventBus = EventBus.fromEventBusName(this, 'Bus', settings.aws.name);
    this.node.addDependency(bus);
    const route = (id: string, job: JobName, eventPattern: EventPattern): void => {
      const target = new LambdaFunction(functions[job], { deadLetterQueue: deadLetters, maxEventAge: MAX_AGE });
      new Rule(this, id, { eventBus, eventPattern, targets: [target] });
    };
    const ours = (type: string): EventPattern => ({ source: [EVENT_SOURCE], detailType: [type] });

    for (const type of Object.values(EVENT_TYPES.monitor)) route(type, 'start-run', ours(type));
    route(EVENT_TYPES.notices, 'notify', ours(EVENT_TYPES.notices));
    for (const job of ['start-run', 'accept-signal'] as const) keepFailures(functions[job], deadLetters, MAX_AGE);
    // It retries each channel itself. Another call would repeat the message on the channels that took it.
    keepFailures(functions.notify, deadLetters, MAX_AGE, 0);

    if (!settings.triggers.signal.enabled) return;
    route(EVENT_TYPES.signal, 'accept-signal', { detailType: [EVENT_TYPES.signal] });
    const policy = new ManagedPolicy(this, 'SignalSender', {
      description: 'Lets another system send Tribunal a Signal, and no other event',
      statements: [allowEvents(bus, [EVENT_TYPES.signal])],
    });
    new CfnOutput(Stack.of(this), 'SignalSenderPolicy', { value: policy.managedPolicyArn });
  }
}
