export const DATE_ORDERS = ['dmy', 'mdy', 'ymd'] as const;
export type DateOrder = (typeof DATE_ORDERS)[number];

export const DECIMAL_MARKS = ['point', 'comma'] as const;
export type DecimalMark = (typeof DECIMAL_MARKS)[number];

/** What a user can say about a file whose own contents leave it open. */
export interface FileOptions {
  dateOrder?: DateOrder | undefined;
  decimalMark?: DecimalMark | undefined;
}
