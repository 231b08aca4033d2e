import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { wiring } from '../../src/agents/claude/install/wiring.ts';

const json = (file) => JSON.parse(readFileSync(file, 'utf8'));

// After a change to the wiring, `npx vitest run test/claude/plugin.test.ts --update` rewrites the file.
test("the plugin's hooks are the wiring", async () => {
  const text = `${JSON.stringify({ hooks: wiring({ plugin: true }) }, null, 2)}\n`;
  await expect(text).toMatchFileSnapshot('../../plugin/hooks/hooks.json');
});

test("the plugin has the package's version", () => {
  expect(json('plugin/.claude-plugin/plugin.json').version).toBe(json('package.json').version);
});
