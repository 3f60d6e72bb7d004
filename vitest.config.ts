import { defineConfig } from 'vitest/config';

const slowSuites = ['aws', 'browser', 'slow'];

export default defineConfig({
  test: {
    setupFiles: ['test/support/offline.ts'],
    testTimeout: 60_000,
    hookTimeout: 60_000,
    projects: [
      {
        extends: true,
        test: { name: 'unit', include: ['test/**/*.test.ts'], exclude: slowSuites.map((name) => `test/${name}/**`) },
      },
      ...slowSuites.map((name) => ({
        extends: true as const,
        test: { name, include: [`test/${name}/**/*.test.ts`], testTimeout: 600_000, hookTimeout: 900_000 },
      })),
    ],
  },
});
