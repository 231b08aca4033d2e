import { chmodSync, lstatSync, mkdirSync, rmSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { beforeEach, describe, expect, test, vi } from 'vitest';
import { findInstalls, installHooks, uninstallHooks } from '../../src/agents/claude/install/install.ts';
import { wiring } from '../../src/agents/claude/install/wiring.ts';
import { parseSettings } from '../../src/agents/claude/settings.ts';
import { ownHooks } from '../../src/agents/install/hooks-file.ts';
import { sandbox } from '../support/test-sandbox.ts';

const FILE = '.claude/settings.json';
const LINT = '{"type": "command", "command": "npm run lint"}';
const RESIDENT = { url: 'http://127.0.0.1:4000/', headers: { 'x-afk-run': '', key: 'secret' }, allowedEnvVars: [] };
const onWindows = process.platform === 'win32';

const target = (box, scope = 'project', dir = '.') => ({ home: box.home, startDir: box.path(dir), scope });
const settingsOf = (box, file = FILE) => parseSettings(box.read(file), file);

beforeEach(() => void vi.stubEnv('CLAUDE_CONFIG_DIR', undefined));

describe('install, then uninstall, restores every byte', () => {
  test.each([
    ['an empty file', ''],
    ['blank lines', '\n \n'],
    ['an empty object', '{}'],
    ['an empty object over two lines', '{\n}\n'],
    ['one line', '{"model":"opus"}'],
    ['tabs', '{\n\t"model": "opus"\n}\n'],
    ['a byte order mark and CRLF', '\ufeff{\r\n  "model": "opus"\r\n}\r\n'],
    ['empty hooks', '{\n  "hooks": {},\n  "model": "opus"\n}\n'],
    ['an empty event', '{\n  "hooks": { "Stop": [ ] }\n}\n'],
    ['hooks of the user', `{\n    "hooks": {\n        "Stop": [{"hooks": [${LINT}]}]\n    }\n}`],
    ['a hook of the user that calls afk', '{"hooks":{"Stop":[{"hooks":[{"command":"log; afk hook"}]}]}}'],
    ['a repeated key', `{"hooks": {"Stop": [{"hooks": [${LINT}]}]}, "hooks": {}}`],
    ['odd entries', '{"hooks": {"Stop": [null, {"hooks": [null, 1]}, {}]}}'],
    ['numbers and escapes', '{ "a": 1.50, "b": 1e3, "c": "\\u00e9 é 🙂 \\/" }'],
  ])('%s', (_, text) => {
    const box = sandbox({ [FILE]: text });
    installHooks(target(box));
    expect(ownHooks(settingsOf(box))).toEqual(wiring());
    installHooks({ ...target(box), optional: true });
    expect(ownHooks(settingsOf(box))).toEqual(wiring({ optional: true }));
    uninstallHooks(target(box));
    expect(box.read(FILE)).toBe(text);
  });

  test('any settings, in any layout', () => {
    const box = sandbox();
    const groups = fc.array(fc.constant({ hooks: [JSON.parse(LINT)] }), { maxLength: 2 });
    const hooks = fc.dictionary(fc.constantFrom('PreToolUse', 'Stop', 'Notification'), groups);
    const settings = fc.record({ env: fc.jsonValue(), hooks, model: fc.string() }, { requiredKeys: [] });
    const layout = [fc.constantFrom('', '  ', '    ', '\t'), fc.constantFrom('\n', '\r\n')];
    const restores = (value, indent, newline) => {
      const text = JSON.stringify(value, null, indent).replaceAll('\n', newline);
      box.write(FILE, text);
      installHooks(target(box));
      expect(ownHooks(settingsOf(box))).toEqual(wiring());
      uninstallHooks(target(box));
      expect(box.read(FILE)).toBe(text);
    };
    fc.assert(fc.property(settings, ...layout, restores), { seed: 1, numRuns: 60 });
  });

  test('no file at all', () => {
    const box = sandbox();
    installHooks(target(box));
    uninstallHooks(target(box));
    expect(box.exists('.claude')).toBe(false);
  });
});

test.each([
  ['  ', '\n'],
  ['\t', '\r\n'],
])('new entries follow the indent %j and line end %j of the file', (indent, newline) => {
  const format = (value) => JSON.stringify(value, null, indent).replaceAll('\n', newline);
  const box = sandbox({ [FILE]: format({ model: 'opus', hooks: { Stop: [{ hooks: [JSON.parse(LINT)] }] } }) });
  installHooks(target(box));
  expect(box.read(FILE)).toBe(format(settingsOf(box)));
});

test('uninstall keeps what was added since, even inside a group that afk made', () => {
  const box = sandbox({ [FILE]: '{}' });
  installHooks(target(box));
  const settings = settingsOf(box);
  settings.hooks.Stop[0].hooks.push(JSON.parse(LINT));
  box.write(FILE, { ...settings, model: 'opus' });
  uninstallHooks(target(box));
  expect(settingsOf(box)).toEqual({ hooks: { Stop: [{ hooks: [JSON.parse(LINT)] }] }, model: 'opus' });
});

test('a second install changes nothing', () => {
  const box = sandbox();
  expect([installHooks(target(box)).changed, installHooks(target(box)).changed]).toEqual([true, false]);
});

test.each([
  ['{\n  "model": "opus",\n}', 'trailing comma at line 2'],
  ['{\n  // mine\n  "model": "opus"\n}', 'invalid comment token at line 2'],
  ['{"model": ', 'value expected at line 1'],
  ['[]', 'does not hold a JSON object'],
  ['{"hooks": null}', '`hooks` that is not an object'],
  ['{"hooks": {"Stop": {}}}', '`hooks.Stop` that is not a list'],
])('%j is left alone', async (text, cause) => {
  const box = sandbox({ [FILE]: text });
  for (const command of ['install', 'uninstall']) {
    const { code, stderr } = await box.afk([command, '--scope', 'project']);
    expect([code, stderr]).toEqual([2, expect.stringContaining(cause)]);
  }
  expect(box.read(FILE)).toBe(text);
});

test('a file in another encoding is left alone', () => {
  const box = sandbox();
  writeFileSync(box.write(FILE, ''), '{"env": {"CITY": "Zürich"}}', 'latin1');
  expect(() => installHooks(target(box))).toThrow('is not UTF-8');
});

test.skipIf(onWindows)('a linked settings file stays a link and keeps its mode', () => {
  const box = sandbox({ '~/dotfiles/claude.json': '{}\n' });
  chmodSync(box.path('~/dotfiles/claude.json'), 0o640);
  mkdirSync(box.path('~/.claude'));
  symlinkSync(box.path('~/dotfiles/claude.json'), box.path(`~/${FILE}`));
  installHooks(target(box, 'user'));
  expect(settingsOf(box, '~/dotfiles/claude.json').hooks).toEqual(wiring());
  rmSync(box.path('~/.afk'), { recursive: true });
  uninstallHooks(target(box, 'user'));
  expect(lstatSync(box.path(`~/${FILE}`)).isSymbolicLink()).toBe(true);
  expect(statSync(box.path(`~/${FILE}`)).mode & 0o777).toBe(0o640);
});

describe('scopes', () => {
  test.each([
    ['user', `~/${FILE}`],
    ['project', FILE],
    ['local', '.claude/settings.local.json'],
  ])('%s scope, from a subfolder, goes to %s', (scope, file) => {
    const box = sandbox({ 'api/index.js': '' });
    expect(installHooks(target(box, scope, 'api')).path).toBe(box.path(file));
    expect(findInstalls({ home: box.home, startDir: box.project })).toMatchObject([{ scope, path: box.path(file) }]);
  });

  test('user scope follows CLAUDE_CONFIG_DIR', async () => {
    const box = sandbox();
    await box.afk(['install'], { env: { CLAUDE_CONFIG_DIR: box.path('~/work') } });
    expect([box.exists('~/work/settings.json'), box.exists('~/.claude')]).toEqual([true, false]);
  });

  test('project scope is the same on every machine', () => {
    const boxes = [sandbox(), sandbox()];
    for (const box of boxes) installHooks(target(box));
    expect(boxes[0].read(FILE)).toBe(boxes[1].read(FILE));
    expect(boxes[0].read(FILE)).not.toContain(process.execPath);
    expect(boxes[0].read(FILE)).not.toContain('afk.cjs');
  });

  test('local scope stays out of git', () => {
    const box = sandbox();
    installHooks(target(box, 'local'));
    expect(box.git('status', '--porcelain')).toBe('');
  });

  test('an enabled plugin counts as an install, unless a stronger file turns it off', () => {
    const box = sandbox({ [`~/${FILE}`]: { enabledPlugins: { 'afk@afk': true } } });
    expect(findInstalls({ home: box.home, startDir: box.project })).toMatchObject([{ scope: 'plugin' }]);
    box.write(FILE, { enabledPlugins: { 'afk@afk': false } });
    expect(findInstalls({ home: box.home, startDir: box.project })).toEqual([]);
  });

  test('uninstall with no scope clears all three', async () => {
    const box = sandbox();
    for (const scope of ['user', 'project', 'local']) await box.afk(['install', '--scope', scope]);
    expect(findInstalls({ home: box.home, startDir: box.project })).toHaveLength(3);
    await box.afk(['uninstall']);
    expect(findInstalls({ home: box.home, startDir: box.project })).toEqual([]);
  });
});

describe('the resident secret', () => {
  test('is refused by a file that git tracks', () => {
    const box = sandbox({ '.claude/settings.local.json': '{}' });
    box.git('add', '--force', '.claude');
    expect(() => installHooks({ ...target(box, 'local'), resident: RESIDENT })).toThrow('is kept in git');
    expect(box.read('.claude/settings.local.json')).toBe('{}');
  });

  test.skipIf(onWindows)('is refused by user settings that link into a repository', () => {
    const box = sandbox({ 'claude/settings.json': '{}' });
    box.git('add', '.');
    symlinkSync(box.path('claude'), box.path('~/.claude'));
    expect(() => installHooks({ ...target(box, 'user'), resident: RESIDENT })).toThrow('is kept in git');
  });

  test.skipIf(onWindows)('can be read by its owner alone, and goes with a plain install', () => {
    const box = sandbox({ [`~/${FILE}`]: '{}' });
    installHooks({ ...target(box, 'user'), resident: RESIDENT });
    expect(statSync(box.path(`~/${FILE}`)).mode & 0o777).toBe(0o600);
    installHooks(target(box, 'user'));
    expect(settingsOf(box, `~/${FILE}`).hooks).toEqual(wiring());
  });
});
