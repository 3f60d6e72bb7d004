import { onTestFinished } from 'vitest';
import * as z from 'zod';
import { openDatabase } from '../../src/local/database.js';
import { scratch } from '../support/cli.js';
import { throttledTable } from '../support/throttled-table.js';

export const WORDS = { name: 'word', format: 1, schema: z.string() };

function closedAfterTest(table) {
  onTestFinished(() => table.close());
  return table;
}

export const localTable = async (folder = scratch()) => closedAfterTest(await openDatabase(folder));
export const dynamoTable = async (limits) => closedAfterTest(await throttledTable(limits));
