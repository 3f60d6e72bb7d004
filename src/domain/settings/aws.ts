import * as z from 'zod';

/** The values that CloudWatch Logs accepts, up to ten years. */
const LOG_DAYS = [1, 3, 5, 7, 14, 30, 60, 90, 120, 150, 180, 365, 400, 545, 731, 1096, 1827, 3653] as const;

export const awsSchema = z.strictObject({
  /** Names the stacks, the table and the secrets. Another name is another installation. */
  name: z
    .string()
    .regex(/^(?!aws|ssm)[a-z][a-z\d-]{1,22}[a-z\d]$/, 'must be 3 to 24 small letters, digits or hyphens')
    .default('tribunal'),
  region: z
    .string()
    .regex(/^[a-z]{2,4}(-[a-z]+)+-\d$/, 'must be an AWS region, such as ap-northeast-1')
    .optional(),
  alarmEmail: z.email().optional(),
  /** Sends exchange calls through a NAT gateway, for keys that are bound to an address. */
  fixedIp: z.boolean().default(false),
  logDays: z.literal(LOG_DAYS).default(30),
});
