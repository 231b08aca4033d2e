import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { mcpServers } from '../../src/agents/copilot/mcp-servers.ts';
import { INTEGRATIONS } from '../../src/agents/registry.ts';
import { sandbox } from '../support/test-sandbox.ts';

const placeOf = (box, scope = 'user') => ({ home: box.home, startDir: box.project, env: box.env, scope });
const tree = (box) =>
  readdirSync(box.home, { recursive: true }).filter((file) => !/\.afk|\.git\b|^\.config$/.test(file));
const problems = (findings) => findings.filter(({ level }) => level === 'problem').map(({ message }) => message);

const THEIRS = '{ "hooks": [{ "type": "command", "command": "lint" }] }';

describe.skipIf(process.platform === 'win32')('installing', () => {
  test.each([
    ['codex', 'user', '~/.codex/hooks.json'],
    ['codex', 'project', '.codex/hooks.json'],
    ['gemini', 'user', '~/.gemini/settings.json'],
    ['gemini', 'project', '.gemini/settings.json'],
    ['copilot', 'user', '~/.copilot/hooks/afk.json'],
    ['copilot', 'project', '.github/hooks/afk.json'],
    ['opencode', 'user', '~/.config/opencode/plugins/afk.js'],
    ['opencode', 'project', '.opencode/plugins/afk.js'],
  ])('%s in %s scope writes %s, which names no path and leaves no trace', async (agent, scope, file) => {
    const box = sandbox();
    const [integration, place, before] = [INTEGRATIONS[agent], placeOf(box, scope), tree(box)];
    expect(await integration.install(place, {})).toEqual({ path: box.path(file), changed: true });
    expect((await integration.install(place, {})).changed).toBe(false);
    expect(box.read(file)).not.toContain(box.home);
    if (scope === 'user') expect(await integration.checks.hooks(place)).toMatchObject([{ level: 'ok' }]);
    expect(integration.uninstall(place).changed).toBe(true);
    expect([tree(box), box.exists('~/.afk/audit.jsonl')]).toEqual([before, false]);
  });

  test.each([
    ['codex', '~/.codex/hooks.json', `\ufeff{\r\n\t"hooks": {\r\n\t\t"PreToolUse": [${THEIRS}]\r\n\t}\r\n}`],
    ['codex', '~/.codex/hooks.json', '{"hooks":{}}'],
    ['gemini', '~/.gemini/settings.json', ''],
    ['gemini', '~/.gemini/settings.json', '{\n  // mine\n}\n'],
    [
      'gemini',
      '~/.gemini/settings.json',
      `// mine\n{\n  "hooks": { "BeforeTool": [${THEIRS}] }, /* too */\n  "a": 1 // last\n}\n`,
    ],
  ])("%s's %s gets its bytes back: %j", async (agent, file, text) => {
    const box = sandbox({ [file]: text });
    await INTEGRATIONS[agent].install(placeOf(box), {});
    expect(await INTEGRATIONS[agent].checks.hooks(placeOf(box))).toMatchObject([{ level: 'ok' }]);
    INTEGRATIONS[agent].uninstall(placeOf(box));
    expect(box.read(file)).toBe(text);
  });

  test.each([
    ['install --agent codex', '~/.codex/hooks.json', '{"hooks": {},}', 'trailing comma at line 1'],
    ['install --agent copilot', '~/.copilot/hooks/afk.json', '{}', 'afk did not write it'],
    ['install --agent gemini --scope local', '~/.gemini/settings.json', '{}', 'has no `local` scope'],
    ['install --agent gemini --resident', '~/.gemini/settings.json', '{}', 'only with Claude Code'],
  ])('`afk %s` is refused', async (command, file, text, cause) => {
    const box = sandbox({ [file]: text });
    expect(await box.afk(command.split(' '))).toMatchObject({ code: 2, stderr: expect.stringContaining(cause) });
    expect(box.read(file)).toBe(text);
  });

  test('a plain install mentions the other agents, and a plain uninstall clears them all', async () => {
    const box = sandbox({ '~/.codex/config.toml': '' });
    expect((await box.afk(['install'])).stdout.match(/--agent \w+/g)).toEqual(['--agent codex']);
    await box.afk(['install', '--agent', 'codex']);
    expect((await box.afk(['uninstall'])).stdout.match(/^Removed/gm)).toHaveLength(2);
  });

  test.each([
    [false, 2],
    [true, 0],
  ])("where afk is missing, Gemini CLI's hook (optional: %s) exits with %i", async (optional, status) => {
    const box = sandbox();
    await INTEGRATIONS.gemini.install(placeOf(box, 'project'), { optional });
    const { command } = JSON.parse(box.read('.gemini/settings.json')).hooks.BeforeTool[0].hooks[0];
    expect(spawnSync('/bin/sh', ['-c', command], { env: { HOME: box.home, PATH: box.folder } }).status).toBe(status);
  });

  const SETTINGS = '.gemini/settings.json';
  const TRUSTED = '~/.gemini/trustedFolders.json';
  test.each([
    ['gemini', [], () => ({})],
    ['gemini', [], (box) => ({ [TRUSTED]: { [box.path('~/other')]: 'TRUST_PARENT' } })],
    [
      'gemini',
      ['does not trust'],
      (box) => ({ [TRUSTED]: { [box.home]: 'TRUST_FOLDER', [box.project]: 'DO_NOT_TRUST' } }),
    ],
    [
      'gemini',
      ['hooksConfig.enabled'],
      () => ({ [SETTINGS]: '\ufeff{ "hooksConfig": { "enabled": false } } // off\r\n' }),
    ],
    ['gemini', ['hooksConfig.disabled'], () => ({ [SETTINGS]: { hooksConfig: { disabled: ['afk'] } } })],
    ['copilot', [], () => ({})],
    ['copilot', ['disableAllHooks'], () => ({ '.claude/settings.json': '\ufeff{ "disableAllHooks": true }\r\n' })],
  ])('the doctor finds for %s: %j', async (agent, expected, files) => {
    const box = sandbox();
    await INTEGRATIONS[agent].install(placeOf(box), {});
    for (const [file, content] of Object.entries({ [TRUSTED]: { [box.project]: 'TRUST_FOLDER' }, ...files(box) }))
      box.write(file, content);
    expect(problems(await INTEGRATIONS[agent].checks.settings(placeOf(box)))).toEqual(
      expected.map((text) => expect.stringContaining(text)),
    );
  });
});

test("Copilot CLI's MCP servers are found in a file with a byte order mark, a comment and a last comma", () => {
  const box = sandbox({
    '~/.copilot/mcp-config.json': '\ufeff// mine\n{ "mcpServers": { "my-db": {}, } }',
    '.mcp.json': '[',
  });
  expect(mcpServers(placeOf(box))).toEqual(['github-mcp-server', 'my-db']);
});
