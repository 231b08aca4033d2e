import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    exclude: ['test/client/**', 'test/package/**', 'test/wine/**'],
    testTimeout: 60_000,
    hookTimeout: 60_000,
    // Many tests wait on real timeouts, so one more than two cores helps.
    maxWorkers: 3,
    // Policies that load in the test's own process must not read the developer's settings.
    env: { CLAUDE_CONFIG_DIR: '' },
  },
});
