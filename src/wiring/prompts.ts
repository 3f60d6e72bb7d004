import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { PromptFile } from '../agents/prompts/templates.js';
import { packagePath } from '../config/package-path.js';
import { InputError, messageOf } from '../domain/errors.js';
import { usesModels } from '../domain/models/choice.js';
import type { Settings } from '../domain/settings/settings.js';

function markdownIn(folder: string): [string, PromptFile][] {
  try {
    return readdirSync(folder)
      .filter((file) => /^(?!\.|readme\.).*\.md$/i.test(file))
      .map((file) => {
        const path = join(folder, file);
        const text = new TextDecoder().decode(readFileSync(path)).replace(/\r\n?/g, '\n');
        return [file.slice(0, -3).toLowerCase(), { path, text }];
      });
  } catch (error) {
    throw new InputError(`Cannot read the prompts in ${folder} (${messageOf(error)}). Check llm.promptsDir.`);
  }
}

/** The templates by name: the shipped ones, each replaced by the user's own of the same name. */
export function readPrompts({ llm }: Pick<Settings, 'llm'>): Map<string, PromptFile> {
  return new Map([...markdownIn(packagePath('prompts')), ...(llm.promptsDir ? markdownIn(llm.promptsDir) : [])]);
}

export function versionOf(prompts: Map<string, PromptFile>): string {
  const texts = [...prompts].map(([name, { text }]) => `${name}\n${text}`).sort();
  return createHash('sha256').update(JSON.stringify(texts)).digest('hex').slice(0, 12);
}

/** Changes whenever a template does, so that records can tell one set of prompts from another. */
export function promptsVersion(settings: Pick<Settings, 'llm'>): string {
  return usesModels(settings) ? versionOf(readPrompts(settings)) : 'rules';
}
