import type { BuildOptions, Plugin } from 'esbuild';

/** Imports that a library makes for features Tribunal never uses, by the library that makes them. */
const UNUSED: { importer: RegExp; module: RegExp }[] = [
  // Only dYdX needs it, and ccxt does not depend on it.
  { importer: /[\\/]ccxt[\\/]/, module: /^protobufjs\/minimal/ },
  // Without these the interpreter starts quickly, and cannot call the real Lambda service.
  { importer: /[\\/]aws-local-stepfunctions[\\/]/, module: /^(@aws-sdk\/|asl-validator$)/ },
];

const leaveOutUnused: Plugin = {
  name: 'leave-out-unused',
  setup(build) {
    build.onResolve({ filter: /^(protobufjs|@aws-sdk\/|asl-validator)/ }, ({ path, importer }) =>
      UNUSED.some((unused) => unused.importer.test(importer) && unused.module.test(path))
        ? { path, namespace: 'unused' }
        : undefined,
    );
    build.onLoad({ filter: /./, namespace: 'unused' }, () => ({ contents: 'module.exports = {};' }));
  },
};

/** What the command, the library and the Lambdas are all bundled with. */
export const BUNDLE_OPTIONS = {
  bundle: true,
  platform: 'node',
  format: 'esm',
  target: 'node20',
  minify: true,
  mainFields: ['module', 'main'],
  // Optional native add-ons of ccxt's WebSocket client.
  external: ['bufferutil', 'utf-8-validate'],
  banner: {
    js: "import{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url);",
  },
  plugins: [leaveOutUnused],
  logLevel: 'error',
} satisfies BuildOptions;
