import { existsSync } from 'node:fs';
import { resolve } from 'node:path';

const folder = resolve(process.env.TRIBUNAL_TEST_DATA ?? '../shared/data');

/** Real market data may not be redistributed, so the tests that read it are registered only where it is at hand. */
export const sharedData = existsSync(folder) ? folder : null;
