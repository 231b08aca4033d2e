import { test } from 'vitest';
import { checkCase } from '../support/cases.ts';

const MANIFEST = '.claude-plugin/plugin.json';
const PLAIN = '{ "name": "shop", "version": "1.0.0", "description": "Adds hooks" }\n';
const HOOKED = '{ "version": "1.0.0",\n"hooks": { "Stop": [{\n"command":\n"./lint.sh" }] } }\n';
const edit = (old_string, new_string, replace_all = false) => ({
  tool_name: 'Edit',
  tool_input: { file_path: MANIFEST, old_string, new_string, replace_all },
});
const write = (content) => ({ tool_name: 'Write', tool_input: { file_path: MANIFEST, content } });

test.each([
  ['a new version', PLAIN, edit('1.0.0', '1.1.0'), 'allow'],
  ['a new description', PLAIN, write('{ "name": "shop", "description": "Sells" }'), 'allow'],
  ['part of a command', HOOKED, edit('lint', 'other'), 'ask'],
  ['part of a command, by sed', HOOKED, { command: `sed -i s/lint/other/ ${MANIFEST}` }, 'ask'],
  ['hooks taken out', HOOKED, write(PLAIN), 'ask'],
  ['part of a key', PLAIN, edit('description', 'mcpServers'), 'ask'],
  ['part of a later key', '{ "name": "a x", "x": "./a.json" }', edit('x', 'hooks', true), 'ask'],
  ['part of a key, by sed', PLAIN, { command: `sed -i s/description/hooks/ ${MANIFEST}` }, 'ask'],
  ['an escaped key', PLAIN, write('{ "h\\u006foks": "./a.json" }'), 'ask'],
  ['text that afk cannot see', PLAIN, { command: `node make.js > ${MANIFEST}` }, 'ask'],
])('a plugin manifest with %s', (_name, text, call, expect) => {
  checkCase({
    committed: { [MANIFEST]: text },
    call,
    expect,
    rule: expect === 'ask' ? 'files.plugin-manifest' : 'files.edit',
  });
});

const PYTHON = { 'pyproject.toml': '[project.scripts]\nshop = "shop:main"\n' };

test.each([
  ['.venv/bin/shop report', { committed: PYTHON }, 'allow'],
  ['shop report', { committed: PYTHON }, 'allow'],
  ['shop report', { committed: { 'package.json': '{ "bin": { "shop": "cli.js" } }' } }, 'allow'],
  ['shop report', { committed: { 'Cargo.toml': '[[bin]]\nname = "shop"\n' } }, 'allow'],
  ['shop report', { untracked: PYTHON }, 'ask'],
  ['shop deploy', { committed: PYTHON }, 'ask'],
  ['.venv/bin/shop db reset', { committed: PYTHON }, 'ask'],
  ['.venv/bin/other report', { committed: PYTHON }, 'ask'],
  ['~/.virtualenvs/a/bin/shop report', { committed: PYTHON }, 'ask'],
  ['git init && git branch -M main', {}, 'ask'],
])('%s in a repository with %j', (command, files, expect) => {
  checkCase({ ...files, call: { command }, expect, rule: expect === 'allow' ? 'tasks.project-programs' : undefined });
});
