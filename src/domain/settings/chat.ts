import * as z from 'zod';

export const chatSchema = z.strictObject({});
