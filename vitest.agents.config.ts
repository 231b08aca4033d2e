import { defineConfig } from 'vitest/config';

// test/client/agents/run.ts starts this, in a network with only loopback.
export default defineConfig({
  test: { include: ['test/client/agents/*.test.ts'], testTimeout: 400_000, hookTimeout: 120_000 },
});
