import { isIP } from 'node:net';

const HIDDEN = '…';
/** Fields that name a key, an account, its owner or an address, in any venue's spelling. */
const PRIVATE_FIELD =
  /^(api_?key|secret|pass\w*|sign(ature)?|\w*uid|\w*user_?id|account(id|alias)|subacct|inviterid|affiliateid|ips?|label|note|email|mobile|kyc\w*)$/i;
/** A shorter value, such as an id of 0, would be found in every price. */
const MIN_PRIVATE_LENGTH = 5;
/** What was signed, and the signature in hex or Base64. */
const SIGNED = /origin_string.*|sign(ature)?=\S+|[\da-f]{64,}|[\w+/]{43,}={0,2}/gis;
const ADDRESS = /\d{1,3}(\.\d{1,3}){3}|[\da-f]{0,4}(:[\da-f]{0,4}){2,7}/gi;

function isPrivate(field: string, holder: object): boolean {
  // Bybit's description of a key has the key's own number under a plain name.
  return PRIVATE_FIELD.test(field) || (field === 'id' && 'apiKey' in holder);
}

function privateValues(value: unknown, inside = false): string[] {
  if (value === null || typeof value !== 'object') return inside ? [String(value)] : [];
  return Object.entries(value).flatMap(([field, inner]) => privateValues(inner, inside || isPrivate(field, value)));
}

/** A copy without keys, signatures, account ids or IP addresses. What a private field holds is hidden everywhere else too. */
export function redact(document: unknown, secrets: readonly string[]): unknown {
  const hidden = [...secrets, ...privateValues(document).filter(({ length }) => length >= MIN_PRIVATE_LENGTH)];
  const scrub = (text: string): string =>
    hidden
      .reduce((rest, secret) => rest.replaceAll(secret, HIDDEN), text)
      .replace(SIGNED, HIDDEN)
      .replace(ADDRESS, (found) => (isIP(found) || isIP(found.replace(/^:|:$/, '')) ? HIDDEN : found));
  const copy = (value: unknown): unknown => {
    if (typeof value === 'string') return scrub(value);
    if (value === null || typeof value !== 'object') return hidden.includes(String(value)) ? HIDDEN : value;
    if (Array.isArray(value)) return value.map(copy);
    return Object.fromEntries(
      Object.entries(value).map(([field, inner]) => [field, isPrivate(field, value) ? HIDDEN : copy(inner)]),
    );
  };
  return copy(document);
}
