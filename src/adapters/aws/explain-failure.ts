import { messageOf, TribunalError } from '../../domain/errors.js';

const REMEDIES: [RegExp, string][] = [
  [/ProviderError$/, 'Sign in with `aws login` or `aws sso login`, or set AWS_PROFILE.'],
  [/Token|UnrecognizedClient|Signature/, 'Sign in to AWS again, and check AWS_PROFILE and the clock.'],
  [/AccessDenied|NotAuthorized/, 'Use an AWS identity that is allowed to do this.'],
];

/** Turns what the AWS SDK throws into a message with a remedy. Any other error passes through. */
export function explainFailure(error: unknown): never {
  const { name, code, $metadata } = error as NodeJS.ErrnoException & { $metadata?: object };
  if (!$metadata && !name.endsWith('ProviderError')) throw error;
  const remedy =
    REMEDIES.find(([pattern]) => pattern.test(name))?.[1] ?? 'Check aws.region and the network, then try again.';
  const cause = (messageOf(error) || code || name).replace(/\.$/, '');
  throw new TribunalError(`AWS could not be used: ${cause}. ${remedy}`, { cause: error });
}
