import { createRequire } from 'node:module';
import type { Level } from 'level';

// It holds a native module, so it is loaded from node_modules and never bundled.
const load = createRequire(import.meta.url);

/** Null when it is held already. LevelDB's own lock decides, because the system releases it even after a kill. */
export async function tryToLock(folder: string): Promise<{ close(): Promise<void> } | null> {
  const lock = new (load('level') as { Level: typeof Level }).Level(folder);
  try {
    await lock.open();
    return lock;
  } catch (error) {
    if ((error as { cause?: { code?: string } }).cause?.code === 'LEVEL_LOCKED') return null;
    throw (error as Error).cause ?? error;
  }
}
