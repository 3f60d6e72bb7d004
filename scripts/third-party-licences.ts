import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

/** The licences of the packages whose files were bundled, which must travel with them. */
export function thirdPartyLicences(bundledFiles: readonly string[]): string {
  const folders = new Set(bundledFiles.flatMap((file) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? []));
  const notices = [...folders].sort().map((folder) => {
    const read = (file: string): string => readFileSync(join(folder, file), 'utf8');
    const { name, version, license } = JSON.parse(read('package.json'));
    const texts = readdirSync(folder).filter((file) => /^(licen[cs]e|notice)/i.test(file));
    return [`${name} ${version} (${license})`, ...texts.map(read)].join('\n\n');
  });
  return notices.join(`\n\n${'-'.repeat(80)}\n\n`);
}
