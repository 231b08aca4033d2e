import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/client/**/*.test.ts'],
    exclude: ['test/client/agents/**'],
    globalSetup: 'test/client/install-client.ts',
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
