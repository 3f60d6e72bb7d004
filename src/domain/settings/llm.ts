import * as z from 'zod';
import { ROLES } from '../debate/roles.js';

export const BACKENDS = ['rules', 'openai', 'groq', 'ollama', 'deepseek', 'openrouter', 'compatible'] as const;

const choice = {
  backend: z.enum(BACKENDS).optional(),
  model: z.string().min(1).optional(),
  baseUrl: z.url({ protocol: /^https?$/ }).optional(),
};

export const llmSchema = z.strictObject({
  ...choice,
  backend: z.enum(BACKENDS).default('rules'),
  roles: z.partialRecord(z.enum(ROLES), z.strictObject(choice)).default({}),
});
