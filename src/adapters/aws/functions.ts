import { InvokeCommand, LambdaClient } from '@aws-sdk/client-lambda';
import { TribunalError } from '../../domain/errors.js';
import { MINUTE_MS } from '../../domain/time.js';
import { clientOptions } from './client-options.js';
import { functionName, type Site } from './names.js';

const LONGEST_LAMBDA_MS = 15 * MINUTE_MS;

/** The deployed functions that can be called directly. They hold the exchange keys, and the caller does not. */
export class Functions {
  readonly #client: LambdaClient;

  constructor(private readonly site: Site) {
    // A new account runs ten functions at once, and `close` must get through when a debate has taken them all.
    this.#client = new LambdaClient({ ...clientOptions(site.region, LONGEST_LAMBDA_MS), maxAttempts: 8 });
  }

  async call<Result>(job: 'close-positions' | 'check-exchange', event: object): Promise<Result> {
    const FunctionName = functionName(this.site.name, job);
    const reply = await this.#client.send(new InvokeCommand({ FunctionName, Payload: JSON.stringify(event) }));
    const result = JSON.parse(reply.Payload?.transformToString() ?? 'null');
    if (reply.FunctionError) throw new TribunalError(result?.errorMessage ?? `${FunctionName} failed.`);
    return result;
  }

  /** Returns once Lambda has queued the call. */
  async ask(job: 'close-positions', event: object): Promise<undefined> {
    const FunctionName = functionName(this.site.name, job);
    await this.#client.send(
      new InvokeCommand({ FunctionName, InvocationType: 'Event', Payload: JSON.stringify(event) }),
    );
  }
}
