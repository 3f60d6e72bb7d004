import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { packagePath } from '../../src/config/package-path.js';
import { TribunalError } from '../../src/domain/errors.js';
import type { Settings } from '../../src/domain/settings/settings.js';

export type Cdk = (...args: string[]) => Promise<void>;

/** Synthesises once, and gives `use` the CDK's command line on exactly that assembly. */
export async function withCdk(settings: Settings, region: string, use: (cdk: Cdk) => Promise<void>): Promise<void> {
  const assembly = mkdtempSync(join(tmpdir(), 'tribunal-cdk-'));
  try {
    const { buildApp } = await import('../build-app.js');
    (await buildApp(settings, assembly, region)).synth();
    await use(async (...args) => {
      const child = spawn(process.execPath, [packagePath('node_modules/aws-cdk/bin/cdk'), ...args, '--app', assembly], {
        stdio: 'inherit',
        env: { ...process.env, AWS_REGION: region, CDK_DISABLE_CLI_TELEMETRY: 'true' },
      });
      const [code] = await once(child, 'exit');
      if (code !== 0)
        throw new TribunalError(`\`cdk ${args[0]}\` failed, for the reason above. Mend it and try again.`);
    });
  } finally {
    rmSync(assembly, { recursive: true, force: true });
  }
}
