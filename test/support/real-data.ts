import { resolve } from 'node:path';

const folder = process.env.TRIBUNAL_TEST_DATA;

/** Real market data may not be redistributed, so the tests that read it run only where it is at hand. */
export const realData = folder ? resolve(folder) : null;
