export const ANALYSTS = ['technical', 'onchain', 'sentiment', 'fundamental', 'risk'] as const;
export type Analyst = (typeof ANALYSTS)[number];

export const ADVOCATES = ['bull', 'bear'] as const;
export type Advocate = (typeof ADVOCATES)[number];

export const ROLES = [...ANALYSTS, ...ADVOCATES, 'judge'] as const;
export type Role = (typeof ROLES)[number];

export const SIGNALS = ['BUY', 'SELL', 'HOLD'] as const;
export type Signal = (typeof SIGNALS)[number];
