import { existsSync, readFileSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { InputError, messageOf } from '../domain/errors.js';
import type { Settings } from '../domain/settings/settings.js';
import type { Secrets } from '../ports/secrets.js';
import { parseSettings } from './parse-settings.js';

const DEFAULT_FILE = 'config.yaml';
/** Going on with the defaults would ignore what the user wrote. */
const NEAR_MISSES = ['config.yml', 'config.yaml.txt'];
const MAX_BYTES = 1_000_000;

export interface Config {
  settings: Settings;
  secrets: Secrets;
}

async function readText(file: string): Promise<string> {
  const { legacyHookDecode } = await import('@exodus/bytes/encoding-lite.js');
  if (statSync(file).size > MAX_BYTES) throw new InputError(`${file} is over 1 MB, too large to be a settings file.`);
  try {
    return legacyHookDecode(readFileSync(file));
  } catch (cause) {
    throw new InputError(`${file} cannot be read (${messageOf(cause)}). Check its permissions.`, { cause });
  }
}

async function readYaml(file: string): Promise<unknown> {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats || stats.isDirectory()) {
    throw new InputError(`There is no settings file at ${file}. Check the path, or write one with \`tribunal init\`.`);
  }
  const [text, { default: yaml }] = await Promise.all([readText(file), import('yaml')]);
  try {
    return yaml.parse(text, { logLevel: 'error' }) ?? {};
  } catch (error) {
    // The rest of the parser's message quotes the file, where a key may have been pasted by mistake.
    const [cause = ''] = messageOf(error).split(/:?\n/);
    throw new InputError(`${file} is not valid YAML: ${cause}.`, { cause: error });
  }
}

/** The `.env` files in use, the weaker first. A folder of that name is usually a Python environment. */
export function envFiles(configFile = DEFAULT_FILE): string[] {
  const files = new Set([resolve('.env'), resolve(dirname(configFile), '.env')]);
  return [...files].filter((file) => statSync(file, { throwIfNoEntry: false })?.isDirectory() === false);
}

/** Node 20's own `parseEnv` loses the name that follows a stray line or one of spaces. */
async function readEnv(file: string): Promise<Record<string, string>> {
  const [text, { default: dotenv }] = await Promise.all([readText(file), import('dotenv')]);
  return dotenv.parse(text);
}

/** The environment wins over `.env` beside the settings file, which wins over `.env` in the working folder. */
async function readSecrets(configFile: string): Promise<Secrets> {
  const fromFiles = await Promise.all(envFiles(configFile).map(readEnv));
  const entries = [...fromFiles, process.env].flatMap((source) => Object.entries(source));
  // A blank value is a placeholder, and hides none from another source.
  return Object.fromEntries(entries.filter(([, value]) => value));
}

/** Folders are named relative to the settings file, wherever the command is run. */
function withPathsFrom(folder: string, settings: Settings): Settings {
  const { llm, knowledge } = settings;
  return {
    ...settings,
    llm: { ...llm, promptsDir: llm.promptsDir && resolve(folder, llm.promptsDir) },
    knowledge: { ...knowledge, folder: knowledge.folder && resolve(folder, knowledge.folder) },
  };
}

/** Without `--config`, a missing config.yaml means the defaults. */
export async function loadConfig({ config }: { config?: string | undefined }): Promise<Config> {
  const file = config ?? DEFAULT_FILE;
  const hasFile = config !== undefined || existsSync(file);
  const misnamed = !hasFile && NEAR_MISSES.find((name) => existsSync(name));
  if (misnamed) throw new InputError(`Rename ${misnamed} to ${DEFAULT_FILE}, or name the settings file with --config.`);
  const input = hasFile ? await readYaml(file) : {};
  return { settings: withPathsFrom(dirname(file), parseSettings(input, file)), secrets: await readSecrets(file) };
}
