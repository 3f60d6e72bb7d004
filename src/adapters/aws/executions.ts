import { randomUUID } from 'node:crypto';
import {
  DescribeExecutionCommand,
  type DescribeExecutionOutput,
  SFNClient,
  StartExecutionCommand,
} from '@aws-sdk/client-sfn';
import type { Trigger } from '../../domain/triggers/trigger.js';
import type { TriggerSink } from '../../ports/trigger-sink.js';
import { clientOptions } from './client-options.js';
import { executionName, type Site, stateMachineArn } from './names.js';

/** Runs of the deployed state machine. */
export class Executions implements TriggerSink {
  readonly #client: SFNClient;
  readonly #machine: string;

  constructor(site: Site) {
    this.#client = new SFNClient(clientOptions(site.region));
    this.#machine = stateMachineArn(site);
  }

  /** Returns the execution's ARN, whether this call started it or an earlier delivery did. */
  async start(trigger: Trigger): Promise<string> {
    const keyed = { ...trigger, key: trigger.key ?? `${trigger.kind}:${randomUUID()}` };
    const name = executionName(keyed.key);
    try {
      await this.#client.send(
        new StartExecutionCommand({ stateMachineArn: this.#machine, name, input: JSON.stringify(keyed) }),
      );
    } catch (error) {
      if ((error as Error).name !== 'ExecutionAlreadyExists') throw error;
    }
    return `${this.#machine.replace(':stateMachine:', ':execution:')}:${name}`;
  }

  async send(triggers: readonly Trigger[]): Promise<void> {
    for (const trigger of triggers) await this.start(trigger);
  }

  describe(executionArn: string): Promise<DescribeExecutionOutput> {
    return this.#client.send(new DescribeExecutionCommand({ executionArn }));
  }
}
