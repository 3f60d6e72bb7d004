import * as z from 'zod';
import { embeddingsSchema } from './llm.js';

export const knowledgeSchema = z.strictObject({
  /** How many passages an analyst is given. 0 switches its reading off. */
  passages: z.int().min(0).max(10).default(2),
  /** The user's own notes, laid out like the package's `knowledge/` and read beside it. */
  folder: z.string().min(1).optional(),
  starterNotes: z.boolean().default(true),
  /** With a model here, search uses vectors as well as keywords. */
  embeddings: embeddingsSchema.optional(),
});
