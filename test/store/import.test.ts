import { mkdirSync, readdirSync, readFileSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ClassicLevel } from 'classic-level';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { connect } from '../../src/adapters/sqlite/connect.js';
import { DatabaseFile } from '../../src/adapters/sqlite/database-file.js';
import { scratch, tribunal, writeConfig } from '../support/cli.js';
import { shiftedTime } from '../support/shifted-time.js';
import { RELEASED_FOLDER, releasedFolder, releasedItems, scene } from './released.js';
import { localTable, WORDS } from './tables.js';

const contents = (folder) => readdirSync(folder).map((name) => [name, readFileSync(join(folder, name), 'base64')]);

function itemCount(folder) {
  const connection = connect(join(folder, 'sqlite/items.db'));
  onTestFinished(() => connection.close());
  return connection.prepare('SELECT count(*) AS count FROM items').get().count;
}

/** As the earlier release takes its locks. */
async function holdLock(folder, name) {
  const level = new ClassicLevel(join(folder, 'dynamodb', name));
  await level.open().catch(({ cause }) => Promise.reject(cause));
  onTestFinished(() => level.close());
  return level;
}

describe("the earlier release's data folder", () => {
  it('is imported once by commands that start together, and its records and logs stay as they were', async () => {
    const cwd = scratch();
    const folder = releasedFolder(cwd);
    writeConfig(cwd, scene.settings);
    const env = shiftedTime(scene.time).env();
    const results = await Promise.all([1, 2, 3, 4].map(() => tribunal(['status', '--json'], { cwd, env })));
    const { asOf, ...printed } = scene.status.paper;
    for (const result of results) expect(result.stderr || result.json()).toMatchObject(printed);
    expect(itemCount(folder)).toBe(releasedItems.length);
    expect(contents(join(folder, 'dynamodb/table'))).toEqual(contents(join(RELEASED_FOLDER, 'dynamodb/table')));
    for (const log of ['predictions.jsonl', 'tca_log.jsonl'])
      expect(readFileSync(join(folder, log), 'utf8')).toBe(readFileSync(join(RELEASED_FOLDER, log), 'utf8'));

    await tribunal(['pause'], { cwd, env });
    expect((await tribunal(['status', '--json'], { cwd, env })).json().paused).toBe(true);
  });

  it.each(['lock', 'scheduler'])('is refused while that release holds its %s, and left to it', async (name) => {
    const folder = releasedFolder();
    const held = await holdLock(folder, name);
    expect(await tribunal(['status', '--data-dir', folder], { cwd: scratch() })).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('An earlier Tribunal is still running'),
    });
    await held.close();
    await (await holdLock(folder, 'lock')).close();
    await localTable(folder);
    expect(itemCount(folder)).toBe(releasedItems.length);
  });

  it('is imported whole after an import that died half-way', async () => {
    const folder = releasedFolder();
    const { statement } = DatabaseFile.prototype;
    let rows = 0;
    const dying = vi.spyOn(DatabaseFile.prototype, 'statement').mockImplementation(function (sql) {
      if (sql.startsWith('REPLACE') && ++rows === 100) throw new Error('Killed');
      return statement.call(this, sql);
    });
    await expect(localTable(folder)).rejects.toThrow(/could not be imported \(Killed\)/);
    dying.mockRestore();
    mkdirSync(join(folder, 'sqlite/importing'));
    writeFileSync(join(folder, 'sqlite/importing/CURRENT'), 'half a copy');
    await localTable(folder);
    expect(itemCount(folder)).toBe(releasedItems.length);
  });

  it.each([
    ['a table file cut short', (table) => truncateSync(join(table, readdirSync(table).sort()[0]), 100)],
    ['no list of its files', (table) => rmSync(join(table, 'CURRENT'))],
  ])('is never taken for an empty account when it has %s', async (_name, damage) => {
    const folder = releasedFolder();
    damage(join(folder, 'dynamodb/table'));
    for (const _ of [1, 2]) await expect(localTable(folder)).rejects.toThrow(/could not be imported/);
  });

  it('cannot be opened by that release afterwards', async () => {
    const folder = releasedFolder();
    await localTable(folder);
    await expect(holdLock(folder, 'lock')).rejects.toThrow(/A newer Tribunal has imported this folder/);
  });

  it('is refused when that release was let in again, until one ledger is moved away', async () => {
    const folder = releasedFolder();
    const table = await localTable(folder);
    await table.storeFor('account').set(WORDS, 'a', 'newer');
    await table.close();
    rmSync(join(folder, 'dynamodb/lock'), { recursive: true });
    await expect(localTable(folder)).rejects.toThrow(/two ledgers/);
    rmSync(join(folder, 'dynamodb'), { recursive: true });
    expect((await (await localTable(folder)).storeFor('account').get(WORDS, 'a')).value).toBe('newer');
  });

  it('is not imported again when the newer records have gone missing', async () => {
    const folder = releasedFolder();
    await (await localTable(folder)).close();
    rmSync(join(folder, 'sqlite'), { recursive: true });
    for (const _ of [1, 2]) await expect(localTable(folder)).rejects.toThrow(/items.db is missing/);
  });
});
