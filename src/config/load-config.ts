import { existsSync, readFileSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { parseEnv } from 'node:util';
import { InputError, messageOf } from '../domain/errors.js';
import type { Settings } from '../domain/settings/settings.js';
import type { Secrets } from '../ports/secrets.js';
import { parseSettings } from './parse-settings.js';

const DEFAULT_FILE = 'config.yaml';
const MAX_BYTES = 1_000_000;

export interface Config {
  settings: Settings;
  secrets: Secrets;
}

async function readYaml(file: string): Promise<unknown> {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats || stats.isDirectory()) {
    throw new InputError(`There is no settings file at ${file}. Check the path, or write one with \`tribunal init\`.`);
  }
  if (stats.size > MAX_BYTES) throw new InputError(`${file} is over 1 MB, too large to be a settings file.`);
  const { default: yaml } = await import('yaml');
  try {
    return yaml.parse(readFileSync(file, 'utf8'), { logLevel: 'error' }) ?? {};
  } catch (error) {
    // The rest of the parser's message quotes the file, where a key may have been pasted by mistake.
    const [cause = ''] = messageOf(error).split(/:?\n/);
    throw new InputError(`${file} is not valid YAML: ${cause}.`, { cause: error });
  }
}

/** The environment wins over `.env` beside the settings file, which wins over `.env` in the working folder. */
function readSecrets(configFile: string): Secrets {
  const files = new Set([resolve('.env'), resolve(join(dirname(configFile), '.env'))]);
  const fromFiles = [...files].filter(existsSync).map((file) => parseEnv(new TextDecoder().decode(readFileSync(file))));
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
  const input = config !== undefined || existsSync(file) ? await readYaml(file) : {};
  return { settings: withPathsFrom(dirname(file), parseSettings(input, file)), secrets: readSecrets(file) };
}
