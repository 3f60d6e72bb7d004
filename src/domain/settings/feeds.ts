import * as z from 'zod';

export const feedsSchema = z.strictObject({});
