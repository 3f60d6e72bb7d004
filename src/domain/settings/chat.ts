import * as z from 'zod';

const RIGHTS = ['report', 'approve', 'command'] as const;
export type Right = (typeof RIGHTS)[number];

const memberSchema = z.strictObject({
  id: z.string().regex(/^ou_[\w-]{1,64}$/, 'must be a Feishu open_id, which starts with ou_'),
  name: z.string().trim().min(1).max(40),
  /** Nothing is granted unasked: a member who can report is waited for, and one who can command can close trades. */
  can: z.array(z.enum(RIGHTS)).min(1),
  /** What this guest is asked to look at. */
  ask: z.string().trim().min(1).max(200).optional(),
});
export type Member = z.infer<typeof memberSchema>;

const inboundSchema = z
  .strictObject({
    chatId: z.string().regex(/^oc_[\w-]{1,64}$/, 'must be a Feishu chat_id, which starts with oc_'),
    members: z.array(memberSchema).min(1).max(20),
    guestWaitMinutes: z.number().positive().max(60).default(25),
    approval: z.boolean().default(false),
    approvalWaitMinutes: z.number().positive().max(60).default(10),
    /** Where `tribunal run` listens for events. */
    host: z.string().min(1).default('127.0.0.1'),
    port: z.int().min(0).max(65_535).default(8788),
  })
  .superRefine(({ members, approval }, context) => {
    const refuse = (key: string, message: string): void => context.addIssue({ code: 'custom', path: [key], message });
    for (const field of ['id', 'name'] as const) {
      if (new Set(members.map((member) => member[field])).size < members.length) {
        refuse('members', `lists the same ${field} twice`);
      }
    }
    if (approval && !members.some(({ can }) => can.includes('approve'))) {
      refuse('approval', 'needs a member with "approve" under can, or every entry would be refused');
    }
  });

/** A channel is on when its secret is set. `feishu` turns on the inbound side alone. */
export const chatSchema = z
  .strictObject({
    mute: z.array(z.enum(['started', 'verdict', 'fill', 'closed'])).default([]),
    digest: z.boolean().default(true),
    /** In the schedule's zone. */
    digestHour: z.int().min(0).max(23).default(9),
    telegramBaseUrl: z.url({ protocol: /^https?$/ }).default('https://api.telegram.org'),
    feishu: inboundSchema.optional(),
  })
  .refine(
    ({ mute, feishu }) => !(mute.includes('started') && feishu?.members.some(({ can }) => can.includes('report'))),
    {
      path: ['mute'],
      message: 'cannot hold "started" while a member can report: that message asks for the reports',
    },
  );
