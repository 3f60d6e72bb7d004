import { EventBridgeClient, PutEventsCommand } from '@aws-sdk/client-eventbridge';
import { TribunalError } from '../../domain/errors.js';
import { clientOptions } from './client-options.js';
import { EVENT_SOURCE, type Site } from './names.js';

const MAX_ENTRIES = 10;

export interface BusEvent {
  type: string;
  detail: object;
}

export class EventBus {
  readonly #client: EventBridgeClient;

  constructor(private readonly site: Site) {
    this.#client = new EventBridgeClient(clientOptions(site.region));
  }

  /** Throws unless every event was taken: the call itself succeeds even when entries fail. */
  async put(events: readonly BusEvent[]): Promise<void> {
    const entries = events.map(({ type, detail }) => ({
      EventBusName: this.site.name,
      Source: EVENT_SOURCE,
      DetailType: type,
      Detail: JSON.stringify(detail),
    }));
    for (let first = 0; first < entries.length; first += MAX_ENTRIES) {
      const reply = await this.#client.send(
        new PutEventsCommand({ Entries: entries.slice(first, first + MAX_ENTRIES) }),
      );
      if (reply.FailedEntryCount) {
        const cause = reply.Entries?.find(({ ErrorCode }) => ErrorCode)?.ErrorCode;
        throw new TribunalError(`EventBridge did not take ${reply.FailedEntryCount} of the events: ${cause}.`);
      }
    }
  }
}
