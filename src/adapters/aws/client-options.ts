export interface ClientOptions {
  region: string;
  requestHandler: { connectionTimeout: number; requestTimeout: number; throwOnRequestTimeout: boolean };
}

/** By default the SDK waits for ever, and a stalled connection would use up a whole Lambda. */
export function clientOptions(region: string, requestTimeout = 10_000): ClientOptions {
  return { region, requestHandler: { connectionTimeout: 5000, requestTimeout, throwOnRequestTimeout: true } };
}
