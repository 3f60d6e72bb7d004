import { once } from 'node:events';
import { mkdirSync, readFileSync } from 'node:fs';
import { Agent } from 'node:http';
import { connect, type Socket } from 'node:net';
import { join, resolve } from 'node:path';
import type { Duplex } from 'node:stream';
import { setTimeout } from 'node:timers/promises';
import { createLocalTable, type Table } from '../adapters/dynamodb/table.js';
import { InputError, messageOf, TribunalError } from '../domain/errors.js';
import { addressFile, type Owner, tryToOwn } from './database-owner.js';

const TAKEOVER_MS = 30_000;

/** Each request gets its own connection to whichever process owns the folder. When none does, this one takes over. */
class FolderAgent extends Agent {
  #owner: Promise<Owner | null> | undefined;
  #closed = false;

  constructor(private readonly folder: string) {
    super({ maxSockets: 32 });
  }

  async dial(): Promise<Socket> {
    for (const giveUpAt = Date.now() + TAKEOVER_MS; Date.now() < giveUpAt && !this.#closed; ) {
      try {
        const socket = connect(readFileSync(addressFile(this.folder), 'utf8'));
        await once(socket, 'connect');
        return socket;
      } catch {
        this.#owner ??= tryToOwn(this.folder);
        if (!(await this.#owner)) this.#owner = undefined;
        await setTimeout(this.#owner ? 0 : 25);
      }
    }
    throw new TribunalError(
      `Another process holds ${this.folder} and does not answer. Stop it, or use another --data-dir.`,
    );
  }

  override createConnection(_options: unknown, done?: (error: Error | null, socket: Duplex) => void): undefined {
    this.dial().then(
      (socket) => done?.(null, socket),
      (error) => done?.(error, undefined as unknown as Duplex),
    );
  }

  async close(): Promise<void> {
    this.#closed = true;
    await (await this.#owner?.catch(() => null))?.close();
  }
}

/** The table of a data folder: the real DynamoDB client on dynalite, shared by every command that is running. */
export async function openDatabase(dataDir: string): Promise<Table> {
  const folder = join(resolve(dataDir), 'dynamodb');
  const agent = new FolderAgent(folder);
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    (await agent.dial()).destroy();
    return await createLocalTable(agent, () => agent.close());
  } catch (error) {
    await agent.close();
    if (error instanceof TribunalError) throw error;
    throw new InputError(`The data folder ${dataDir} cannot be used (${messageOf(error)}). Check --data-dir.`, {
      cause: error,
    });
  }
}
