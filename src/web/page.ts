import { readFile } from 'node:fs/promises';
import { packagePath } from '../config/package-path.js';
import { TribunalError } from '../domain/errors.js';

export interface Assets {
  script: string;
  style: string;
}

export async function readAssets(): Promise<Assets> {
  const read = (name: string): Promise<string> => readFile(packagePath(`dist/web/${name}`), 'utf8');
  try {
    return { script: await read('app.js'), style: await read('app.css') };
  } catch (cause) {
    throw new TribunalError('The browser code has not been built. Run `npm run build`.', { cause });
  }
}

/** Nothing may load from elsewhere, and trusted types make the browser refuse any string that is set as markup. */
export function contentPolicy(allowed: string): string {
  return `default-src 'none'; ${allowed}; img-src data:; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'`;
}

const ICON = encodeURIComponent(
  '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16"><rect width="16" height="16" rx="3" fill="#2f5fe0"/><path d="M3.5 4h9v2H9v7H7V6H3.5z" fill="#fff"/></svg>',
);

/** The shell of the dashboard and of a report. No stored text is ever part of it. */
export function pageHtml(head: string, body: string): string {
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="referrer" content="no-referrer">
<title>Tribunal</title>
<link rel="icon" href="data:image/svg+xml,${ICON}">
${head}
</head>
<body>
<noscript>This page needs JavaScript.</noscript>
${body}
</body>
</html>
`;
}
