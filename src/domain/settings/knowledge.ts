import * as z from 'zod';

export const knowledgeSchema = z.strictObject({});
