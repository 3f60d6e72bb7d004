import { setTimeout } from 'node:timers/promises';
import {
  CloudFormationClient,
  DeleteStackCommand,
  DescribeStacksCommand,
  GetTemplateCommand,
  type Stack,
} from '@aws-sdk/client-cloudformation';
import { InputError, TribunalError } from '../../domain/errors.js';
import { clientOptions } from './client-options.js';
import { SETTINGS_METADATA } from './names.js';

const POLL_MS = 5000;

/** The configured region, or else the one that the AWS environment or profile names. */
export async function resolveRegion(configured: string | undefined): Promise<string> {
  try {
    return configured ?? (await new CloudFormationClient().config.region());
  } catch (error) {
    throw new InputError('No AWS region is set. Set aws.region in the settings, such as ap-northeast-1.', {
      cause: error,
    });
  }
}

/** CloudFormation turns other characters than ASCII into question marks, hence base64. */
export function encodeSettings(settings: object): string {
  return Buffer.from(JSON.stringify(settings)).toString('base64');
}

export class Stacks {
  readonly #client: CloudFormationClient;

  constructor(region: string) {
    this.#client = new CloudFormationClient(clientOptions(region));
  }

  /** Null only when CloudFormation says that there is no such stack. */
  async #find(StackName: string): Promise<Stack | null> {
    try {
      return (await this.#client.send(new DescribeStacksCommand({ StackName }))).Stacks?.[0] ?? null;
    } catch (error) {
      if (error instanceof Error && error.name === 'ValidationError' && /does not exist/.test(error.message))
        return null;
      throw error;
    }
  }

  /** Null also for the empty stack that a failed or interrupted first deploy leaves. */
  async findDeployed(StackName: string): Promise<Stack | null> {
    const stack = await this.#find(StackName);
    return stack?.StackStatus === 'ROLLBACK_COMPLETE' || stack?.StackStatus === 'REVIEW_IN_PROGRESS' ? null : stack;
  }

  /** Returns when the stack is gone. */
  async remove(StackName: string): Promise<void> {
    await this.#client.send(new DeleteStackCommand({ StackName }));
    for (let stack = await this.#find(StackName); stack; stack = await this.#find(StackName)) {
      if (stack.StackStatus === 'DELETE_FAILED') {
        throw new TribunalError(`${StackName} could not be deleted: ${stack.StackStatusReason} Try again.`);
      }
      await setTimeout(POLL_MS);
    }
  }

  /** They are part of the template, so they change and roll back together with the code. */
  async settingsOf(StackName: string): Promise<unknown> {
    const { TemplateBody = '{}' } = await this.#client.send(new GetTemplateCommand({ StackName }));
    const encoded = JSON.parse(TemplateBody).Metadata?.[SETTINGS_METADATA];
    if (typeof encoded !== 'string')
      throw new InputError(`The stack ${StackName} is not Tribunal's. Set another aws.name.`);
    return JSON.parse(Buffer.from(encoded, 'base64').toString());
  }
}
