import { once } from 'node:events';
import { existsSync, mkdtempSync, readFileSync, rmdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import type { Server } from 'node:http';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { tryToLock } from './folder-lock.js';

type Dynalite = (options: { path: string; createTableMs: number; updateTableMs: number }) => Server;

// It holds a native module, so it is loaded from node_modules and never bundled.
const load = createRequire(import.meta.url);

/** A socket's path is silently cut at about 100 bytes, and the rest of it takes up to 44. */
const LONGEST_TMPDIR_BYTES = 56;

export interface Owner {
  /** False once the socket has been deleted, as by a cleaner of temporary files. */
  isReachable(): boolean;
  close(): Promise<void>;
}

/** Tells a folder from its copy, and from another that has taken its path. Undefined if there is none. */
export function identityOf(folder: string): string | undefined {
  const stats = statSync(folder, { bigint: true, throwIfNoEntry: false });
  return stats && `${stats.dev.toString(36)}-${stats.ino.toString(36)}`;
}

function addressFile(folder: string): string {
  return join(folder, 'socket');
}

/** The socket is named after the folder's identity, so the address in a copy does not lead to the original's owner. */
export function socketOf(folder: string, identity: string): string {
  return join(dirname(readFileSync(addressFile(folder), 'utf8')), identity);
}

function removeSocket(folder: string, identity: string): void {
  try {
    const socket = socketOf(folder, identity);
    rmSync(socket, { force: true });
    rmdirSync(dirname(socket));
  } catch {
    // There was none, or this is a copy and the socket is the original's.
  }
}

/** Serves the folder's table from this process, or returns null when another process does. */
export async function tryToOwn(folder: string, identity: string): Promise<Owner | null> {
  const lock = await tryToLock(join(folder, 'lock'));
  if (!lock) return null;
  // An owner that was killed left its own behind.
  removeSocket(folder, identity);
  // dynalite asks for no key and allows any web origin, so it gets a socket in a private folder and never a port.
  const parent = Buffer.byteLength(tmpdir()) > LONGEST_TMPDIR_BYTES ? '/tmp' : tmpdir();
  const socket = join(mkdtempSync(join(parent, 'tribunal-')), identity);
  const server = (load('dynalite') as Dynalite)({ path: join(folder, 'table'), createTableMs: 0, updateTableMs: 0 });
  await once(server.listen(socket), 'listening');
  writeFileSync(addressFile(folder), socket);
  return {
    isReachable: () => existsSync(socket),
    async close() {
      // Left in place, the address would lead to a path that anyone may take.
      if (identityOf(folder) === identity) rmSync(addressFile(folder), { force: true });
      await promisify(server.close.bind(server))();
      rmSync(dirname(socket), { recursive: true, force: true });
      await lock.close();
    },
  };
}
