import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import { writeWhole } from '../adapters/files/write-whole.js';
import type { ModelChoice } from '../domain/models/choice.js';
import { costOf } from '../domain/models/cost.js';
import { type ModelReply, type ModelRequest, modelReplySchema } from '../ports/model.js';

const entrySchema = z.object({ price: z.string(), reply: modelReplySchema });

/** Model replies on disk, one file each, named by all that could have changed the reply. */
export class ReplyCache {
  constructor(readonly folder: string) {}

  #file(choice: ModelChoice, { role, messages, schema }: ModelRequest): string {
    const { speaker, baseUrl, replyFormat, reasoningEffort, temperature, maxOutputTokens } = choice;
    const asked = [
      speaker,
      baseUrl,
      replyFormat,
      reasoningEffort,
      temperature,
      maxOutputTokens,
      role,
      messages,
      schema,
    ];
    const hash = createHash('sha256').update(JSON.stringify(asked)).digest('hex');
    return join(this.folder, hash.slice(0, 2), `${hash}.json`);
  }

  /** A missing or damaged file is a miss. A reply bought at another price is charged at today's. */
  async read(choice: ModelChoice, request: ModelRequest): Promise<ModelReply | null> {
    const entry = await readFile(this.#file(choice, request), 'utf8')
      .then((text) => entrySchema.parse(JSON.parse(text)))
      .catch(() => null);
    if (!entry) return null;
    const { price, reply } = entry;
    if (price === JSON.stringify(choice.price)) return reply;
    return { ...reply, costUsd: costOf(choice.price, { input: reply.inputTokens, output: reply.outputTokens }) };
  }

  async write(choice: ModelChoice, request: ModelRequest, reply: ModelReply): Promise<void> {
    await writeWhole(this.#file(choice, request), JSON.stringify({ price: JSON.stringify(choice.price), reply }));
  }
}
