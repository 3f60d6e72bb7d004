import { once } from 'node:events';
import { mkdirSync } from 'node:fs';
import { Agent } from 'node:http';
import { connect, type Socket } from 'node:net';
import { join, resolve } from 'node:path';
import type { Duplex } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { createLocalTable, type Table } from '../adapters/dynamodb/table.js';
import { InputError, messageOf, TribunalError } from '../domain/errors.js';
import { identityOf, type Owner, socketOf, tryToOwn } from './database-owner.js';

const PATIENCE_MS = 30_000;
const POLL_MS = 25;

/** Each request gets its own connection to whichever process owns the folder. When none does, this one takes over. */
class FolderAgent extends Agent {
  #identity: string | undefined;
  #owner: Owner | null = null;
  #changing: Promise<void> | undefined;
  #closed = false;

  constructor(private readonly folder: string) {
    super({ maxSockets: 32 });
  }

  #silence(): TribunalError {
    return new TribunalError(
      `Another process holds ${this.folder} and does not answer. If it is suspended, resume it. Otherwise stop it.`,
    );
  }

  async #letGo(): Promise<void> {
    const owner = this.#owner;
    this.#owner = null;
    await owner?.close();
  }

  async #takeOver(identity: string): Promise<void> {
    if (!this.#owner?.isReachable()) {
      await this.#letGo();
      this.#owner = await tryToOwn(this.folder, identity);
      if (this.#owner) return;
    }
    await sleep(POLL_MS);
  }

  /** Requests that find no owner share one attempt to change that. */
  #change(start: () => Promise<void>): Promise<void> {
    this.#changing ??= start().finally(() => {
      this.#changing = undefined;
    });
    return this.#changing;
  }

  async #connect(identity: string): Promise<Socket> {
    const socket = connect(socketOf(this.folder, identity));
    await once(socket, 'connect');
    // A suspended owner still takes connections.
    const deadline = setTimeout(() => socket.destroy(this.#silence()), PATIENCE_MS).unref();
    return socket.once('close', () => clearTimeout(deadline));
  }

  async dial(): Promise<Socket> {
    for (const giveUpAt = Date.now() + PATIENCE_MS; Date.now() < giveUpAt && !this.#closed; ) {
      const identity = identityOf(this.folder);
      this.#identity ??= identity;
      // Going on with whatever is at the path now would look like an account with no positions.
      if (identity === undefined || identity !== this.#identity) {
        await this.#change(() => this.#letGo());
        throw new TribunalError(
          `${this.folder} was moved or deleted while in use. Start Tribunal again on its folder.`,
        );
      }
      const socket = await this.#connect(identity).catch(() => null);
      if (socket) return socket;
      if (!this.#closed) await this.#change(() => this.#takeOver(identity));
    }
    throw this.#silence();
  }

  override createConnection(_options: unknown, done?: (error: Error | null, socket: Duplex) => void): undefined {
    this.dial().then(
      (socket) => done?.(null, socket),
      (error) => done?.(error, undefined as unknown as Duplex),
    );
  }

  async close(): Promise<void> {
    this.#closed = true;
    await this.#changing?.catch(() => undefined);
    await this.#letGo();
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
