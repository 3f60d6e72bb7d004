/** The wait that a reply's Retry-After asks for, in seconds or as a date. A date is read against the server's own. */
export function retryAfterMs(headers: Headers): number | undefined {
  const value = headers.get('retry-after') ?? '';
  const ms = Number(value) * 1000 || Date.parse(value) - (Date.parse(headers.get('date') ?? '') || Date.now());
  return ms > 0 && Number.isFinite(ms) ? ms : undefined;
}
