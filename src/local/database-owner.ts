import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import type { Server } from 'node:http';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { tryToLock } from './folder-lock.js';

type Dynalite = (options: { path: string; createTableMs: number }) => Server;

// It holds a native module, so it is loaded from node_modules and never bundled.
const load = createRequire(import.meta.url);

export interface Owner {
  close(): Promise<void>;
}

/** The file in which the owner leaves the path of its socket. */
export function addressFile(folder: string): string {
  return join(folder, 'socket');
}

/** Serves the folder's table from this process, or returns null when another process does. */
export async function tryToOwn(folder: string): Promise<Owner | null> {
  const lock = await tryToLock(join(folder, 'lock'));
  if (!lock) return null;
  // dynalite asks for no key and allows any web origin, so it gets a socket in a private folder and never a port.
  const socketFolder = mkdtempSync(join(tmpdir(), 'tribunal-'));
  const socket = join(socketFolder, 'db');
  const server = (load('dynalite') as Dynalite)({ path: join(folder, 'table'), createTableMs: 0 });
  await once(server.listen(socket), 'listening');
  writeFileSync(addressFile(folder), socket);
  return {
    async close() {
      await promisify(server.close.bind(server))();
      rmSync(socketFolder, { recursive: true, force: true });
      await lock.close();
    },
  };
}
