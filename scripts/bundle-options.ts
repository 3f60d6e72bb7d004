import type { BuildOptions, Plugin } from 'esbuild';

/** Imports that a library makes for features Tribunal never uses, by the library that makes them. */
const UNUSED: { importer: RegExp; module: RegExp }[] = [
  // Only dYdX needs it, and ccxt does not depend on it.
  { importer: /[\\/]ccxt[\\/]/, module: /^protobufjs\/minimal/ },
  // Its WebSocket clients, prediction markets, Starknet signing, and an HTTP client that Tribunal replaces.
  { importer: /[\\/]ccxt[\\/]/, module: /^(\.\/src\/(pro|prediction)\/|@scure\/starknet|ws$|undici$)/ },
  // Without these the interpreter starts quickly, and cannot call the real Lambda service.
  { importer: /[\\/]aws-local-stepfunctions[\\/]/, module: /^(@aws-sdk\/|asl-validator$)/ },
];

const leaveOutUnused: Plugin = {
  name: 'leave-out-unused',
  setup(build) {
    for (const { importer, module } of UNUSED) {
      build.onResolve({ filter: module }, (args) =>
        importer.test(args.importer) ? { path: 'unused', namespace: 'unused' } : undefined,
      );
    }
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
  // Every chunk gets this line and few call it, so it does nothing until then.
  banner: {
    js: "const require=(id)=>process.getBuiltinModule('module').createRequire(import.meta.url)(id);",
  },
  plugins: [leaveOutUnused],
  logLevel: 'error',
} satisfies BuildOptions;
