/** One spelling for a name that a model or a caller wrote: `riskLevel`, `Risk Level` and `RISK_LEVEL` are the same. */
export function snakeCase(name: string): string {
  return name
    .trim()
    .replace(/(?<=[a-z])(?=[A-Z])|[ -]/g, '_')
    .toLowerCase();
}
