import {
  existsSync,
  mkdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { parseEnv } from 'node:util';
import { parse } from 'yaml';
import { parseSettings } from '../../config/parse-settings.js';
import { CHANNEL_SECRETS } from '../../domain/chat/channels.js';
import { lines } from '../../domain/chat/format.js';
import { InputError, messageOf } from '../../domain/errors.js';
import type { Settings } from '../../domain/settings/settings.js';
import type { CommonOptions } from '../options.js';
import { plain, printResult } from '../output.js';
import { collectAnswers, type Flags } from './collect-answers.js';
import { configText } from './config-text.js';
import { envText } from './env-text.js';
import { type NeededSecret, neededSecrets } from './needed-secrets.js';
import type { Answers } from './questions.js';

export interface InitOptions extends CommonOptions, Flags {
  secretsFromEnv?: boolean;
  yes?: boolean;
  force?: boolean;
}

function secretsFor(settings: Settings, { chat = 'none' }: Answers): NeededSecret[] {
  const channel = chat === 'none' ? [] : CHANNEL_SECRETS[chat].map((name) => ({ name, required: true }));
  const signing = chat === 'feishu' ? [{ name: 'FEISHU_WEBHOOK_SECRET', required: false }] : [];
  return [...neededSecrets(settings), ...channel, ...signing];
}

/** Strict, because the text is written back. */
function readEnv(file: string): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(file));
  } catch (error) {
    throw new InputError(`${file} cannot be read as UTF-8 (${messageOf(error)}). Save it as UTF-8.`, { cause: error });
  }
}

/** Every file is written aside before any is replaced, so a failure leaves the old ones whole. */
function writeAll(files: { path: string; text: string; mode: number }[]): void {
  const drafts: { draft: string; target: string }[] = [];
  try {
    for (const { path, text, mode } of files) {
      const target = existsSync(path) ? realpathSync(path) : path;
      const draft = `${target}.${process.pid}.tmp`;
      mkdirSync(dirname(target), { recursive: true });
      drafts.push({ draft, target });
      writeFileSync(draft, text, { mode, flag: 'wx' });
    }
    for (const { draft, target } of drafts) renameSync(draft, target);
  } catch (error) {
    for (const { draft } of drafts) rmSync(draft, { force: true });
    throw new InputError(`Could not write the files (${messageOf(error)}). Choose another place with --config.`, {
      cause: error,
    });
  }
}

export async function init(options: InitOptions): Promise<void> {
  const configFile = options.config ?? 'config.yaml';
  const envFile = join(dirname(configFile), '.env');
  for (const file of [configFile, envFile]) {
    if (existsSync(file) && statSync(file).isDirectory()) {
      throw new InputError(`${file} is a folder, where a file must go. Choose another place with --config.`);
    }
  }
  const existing = existsSync(envFile) ? readEnv(envFile) : undefined;
  const interactive = process.stdin.isTTY && process.stdout.isTTY && !options.yes && !options.json;
  const wizard = interactive ? await import('./wizard.js') : undefined;
  wizard?.begin();
  if (existsSync(configFile) && !options.force && !(await wizard?.askToReplace(configFile))) {
    throw new InputError(
      `${configFile} exists and was left as it is. Use --force to replace it, or --config for another.`,
    );
  }

  const answers = await collectAnswers(options, wizard?.ask);
  const config = configText(answers);
  const needed = secretsFor(parseSettings(parse(config), configFile), answers);
  const known = { ...parseEnv(existing ?? ''), ...process.env };
  const values: Record<string, string> = {};
  for (const { name } of needed) {
    if (!known[name]) values[name] = (await wizard?.askSecret(name)) ?? '';
    else if (options.secretsFromEnv) values[name] = known[name];
  }
  const env = envText(existing, values);
  writeAll([
    { path: configFile, text: config, mode: 0o644 },
    { path: envFile, text: env, mode: 0o600 },
  ]);

  const saved = parseEnv(env);
  const missing = needed
    .filter(({ name, required }) => required && !known[name] && !saved[name])
    .map(({ name }) => name);
  const flag = options.config === undefined ? '' : ` --config ${plain(configFile)}`;
  printResult(options.json, { config: configFile, env: envFile, missingSecrets: missing }, () =>
    lines(
      `${wizard ? '\n' : ''}Wrote ${plain(configFile)} and ${plain(envFile)}.`,
      missing.length > 0 && `Fill in ${missing.join(', ')} in ${plain(envFile)}.`,
      answers.mode === 'live' && 'This set-up trades real money. Give the key no right to withdraw.',
      `Next: tribunal doctor${flag}, then tribunal debate${flag}`,
    ),
  );
}
