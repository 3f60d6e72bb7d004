import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import * as z from 'zod';

const isCollection = (value) =>
  typeof value?.name === 'string' && typeof value.format === 'number' && value.schema?.safeParse;

/** Every collection that a source tree declares, exported or not, so that a new one needs no registering. */
export async function collectionsIn(root = '.') {
  const files = readdirSync(resolve(root, 'src'), { recursive: true })
    .map((file) => resolve(root, 'src', file))
    .filter((file) => file.endsWith('.ts') && /\bformat\b/.test(readFileSync(file, 'utf8')))
    .filter((file) => /\bCollection\b/.test(readFileSync(file, 'utf8')));
  const exportConstants = ({ path }) => {
    if (!files.includes(path)) return undefined;
    const source = readFileSync(path, 'utf8');
    const names = [...source.matchAll(/^(?:export )?const (\w+)/gm)].map(([, name]) => name);
    return { contents: `${source}\nexport const constants = [${names}];`, loader: 'ts' };
  };
  mkdirSync('node_modules/.cache', { recursive: true });
  const folder = mkdtempSync(resolve('node_modules/.cache/collections-'));
  try {
    const contents = files.map((file, index) => `export { constants as c${index} } from ${JSON.stringify(file)};`);
    await build({
      stdin: { contents: contents.join('\n'), resolveDir: resolve(root) },
      outfile: join(folder, 'all.mjs'),
      bundle: true,
      format: 'esm',
      packages: 'external',
      plugins: [{ name: 'constants', setup: (bundler) => bundler.onLoad({ filter: /\.ts$/ }, exportConstants) }],
    });
    const constants = Object.values(await import(pathToFileURL(join(folder, 'all.mjs')).href)).flat();
    const found = constants.flatMap((value) => [value, ...Object.values(value ?? {})]).filter(isCollection);
    return [...new Set(found)].sort((a, b) => (a.name < b.name ? -1 : 1));
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** Describes a JSON Schema in brief, and gives each object that is inside it a line of its own. */
function describe(schema, path, lines) {
  const { type, properties, required = [], additionalProperties: values, items, anyOf, oneOf, ...rest } = schema;
  const { $schema, description, readOnly, ...limits } = rest;
  const said = Object.keys(limits).length > 0 ? JSON.stringify(limits) : '';
  const choices = anyOf ?? oneOf;
  if (choices) return choices.map((choice, index) => describe(choice, `${path}|${index}`, lines)).join('|') + said;
  if (items) return `[${describe(items, `${path}[]`, lines)}]${said}`;
  if (!properties) return values ? `{*:${describe(values, `${path}.*`, lines)}}${said}` : `${type ?? 'any'}${said}`;
  const fields = Object.keys(properties)
    .sort()
    .map(
      (name) => `${name}${required.includes(name) ? '' : '?'}:${describe(properties[name], `${path}.${name}`, lines)}`,
    );
  lines.push(`${path} ${fields.join(' ')}`);
  return `object${said}`;
}

/** Lines that start with the collection's name and format, as in `account@1`. */
export function shapeOf({ name, format, schema }) {
  const lines = [];
  const path = `${name}@${format}`;
  const whole = describe(z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any' }), path, lines);
  return (whole === 'object' ? lines : [`${path} ${whole}`, ...lines]).sort();
}

export const shapesText = (collections) => `${collections.flatMap(shapeOf).join('\n')}\n`;
