import { readdirSync, readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { expect, test } from 'vitest';
import { AGENT_NAMES } from '../src/agents/agent.ts';
import { TOOL_NAMES } from '../src/agents/claude/tools.ts';

/** What is done with an agent outside its hooks. */
const INTEGRATIONS = [
  ...['agents/integration.ts', 'agents/registry.ts', 'agents/install/wired-agent.ts'],
  ...AGENT_NAMES.flatMap((name) =>
    ['integration.ts', 'doctor.ts', 'history.ts'].map((file) => `agents/${name}/${file}`),
  ),
];

/** A file belongs to the stage with the longest prefix of its path, and may import from its own and earlier stages. */
const STAGES = [
  ['installation.ts', 'user-error.ts', 'text/'],
  ['core/'],
  ['effects/', 'secrets/'],
  ['decide/'],
  ['state/'],
  ['otlp/'],
  ['agents/'],
  ['policy/', 'agents/claude/permissions/'],
  ['approval/'],
  ['channels/'],
  ['daemon/'],
  ['gateway/', 'agents/claude/install/resident.ts'],
  ['analysis/', 'doctor/', ...INTEGRATIONS, 'agents/claude/import/', 'agents/claude/runner/'],
  ['cli/', 'bin/', 'index.ts'],
];

const EVENT_NAMES = [
  ...['PreToolUse', 'PostToolUse', 'PostToolUseFailure', 'PostToolBatch', 'PermissionRequest', 'PermissionDenied'],
  ...['SessionStart', 'SessionEnd', 'UserPromptSubmit', 'UserPromptExpansion', 'Stop', 'StopFailure'],
  ...['BeforeTool', 'AfterTool', 'BeforeAgent', 'AfterAgent'],
  ...['preToolUse', 'postToolUse', 'permissionRequest', 'agentStop', 'userPromptSubmitted'],
  ...['tool.execute.before', 'tool.execute.after', 'permission.asked', 'permission.replied', 'session.idle'],
];

/** The other agents' tools, less those whose names are plain words. */
const OTHER_TOOLS = [
  ...['apply_patch', 'view_image', 'exec_command', 'write_stdin', 'spawn_agent', 'run_shell_command', 'read_file'],
  ...['write_file', 'grep_search', 'list_directory', 'web_fetch', 'google_web_search', 'invoke_agent', 'webfetch'],
];

/** These open the channel, configure it, or say how it is doing. */
const TELEGRAM_WIRING = [
  ...['core/person.ts', 'state/config.ts', 'state/config-keys.ts', 'policy/syntax/schema', 'secrets/'],
  ...['daemon/telegram-link.ts', 'daemon/status.ts', 'doctor/'],
  ...['cli/setup/', 'cli/commands/setup.ts', 'cli/commands/daemon.ts', 'cli/main.ts'],
];

/** The entry points, the look-up of HOME that they share, and the files that hand an environment to a child. */
const ENVIRONMENT_READERS = [
  'cli/',
  'bin/',
  'index.ts',
  'state/files.ts',
  'daemon/launch.ts',
  'effects/git/run-git.ts',
];

const sources = readdirSync('src', { recursive: true })
  .map((file) => file.replaceAll('\\', '/'))
  .filter((file) => file.endsWith('.ts'))
  .map((file) => {
    const text = readFileSync(`src/${file}`, 'utf8');
    const names = [...text.matchAll(/(?:from |import\(|require\()'([^']+)'/g)].map(([, name]) => name);
    const imports = names.flatMap((name) => (name.startsWith('.') ? posix.join(posix.dirname(file), name) : []));
    return { file, text, imports, libraries: names.filter((name) => !name.startsWith('.')) };
  });

const filesMatching = (pattern: RegExp, exempt: string[]) =>
  sources.flatMap(({ file, text }) =>
    pattern.test(text) && !exempt.some((prefix) => file.startsWith(prefix))
      ? `${file}: ${pattern.exec(text)?.[0]}`
      : [],
  );

test('imports point one way', () => {
  const stageOf = (file) => {
    const [prefix] = STAGES.flat()
      .filter((each) => file.startsWith(each))
      .sort((a, b) => b.length - a.length);
    expect(prefix, `${file} belongs to a stage`).toBeDefined();
    return STAGES.findIndex((stage) => stage.includes(prefix));
  };
  const upward = sources.flatMap(({ file, imports }) =>
    imports.filter((target) => stageOf(target) > stageOf(file)).map((target) => `${file} -> ${target}`),
  );
  expect(upward).toEqual([]);
});

test('no file imports itself through others, not even for a type', () => {
  const importsOf = new Map(sources.map(({ file, imports }) => [file, imports]));
  const cycles = [];
  const visited = new Set();
  const visit = (file, path) => {
    if (path.includes(file)) cycles.push([...path.slice(path.indexOf(file)), file].join(' -> '));
    if (visited.has(file)) return;
    visited.add(file);
    for (const target of importsOf.get(file) ?? []) visit(target, [...path, file]);
  };
  for (const { file } of sources) visit(file, []);
  expect(cycles).toEqual([]);
});

test("only the adapters know an agent's tools and events", () => {
  // The shell's parser has a `Glob` of its own.
  const quoted = `['"](?:${[...TOOL_NAMES, ...OTHER_TOOLS, ...EVENT_NAMES].join('|')})['"]`;
  const bare = `\\b(?:${EVENT_NAMES.filter((name) => name !== 'Stop').join('|')}|tool_name|hook_event_name)\\b(?!\`)`;
  expect(filesMatching(new RegExp(`${quoted}|${bare}`), ['agents/', 'effects/bash/expand.ts'])).toEqual([]);
});

test('only its channel, and the places that wire it up, know Telegram', () => {
  expect(filesMatching(/telegram(?!-link|Link)/i, ['channels/telegram/', ...TELEGRAM_WIRING])).toEqual([]);
});

test('nothing below an entry point reads the environment', () => {
  expect(filesMatching(/process\.env\b/, ENVIRONMENT_READERS)).toEqual([]);
});

test('an exported type name has one meaning', () => {
  const names = sources.flatMap(({ text }) =>
    [...text.matchAll(/^export (?:type|interface|class) (\w+)/gm)].map(([, name]) => name),
  );
  expect(names.filter((name, index) => names.indexOf(name) !== index)).toEqual([]);
});

test('no folder has more than 16 loose files', () => {
  const folders = sources.map(({ file }) => posix.dirname(file));
  expect([...new Set(folders)].filter((folder) => folders.filter((each) => each === folder).length > 16)).toEqual([]);
});

test.each([
  ['unbash', 'effects/bash/'],
  ['@opentelemetry', 'otlp/send.ts'],
  ['grammy', 'channels/telegram/'],
  ['cosmiconfig', 'policy/layers/'],
  ['commander', 'cli/'],
])('%s is imported only in %s', (library, folder) => {
  const importers = sources.filter(({ libraries }) => libraries.some((name) => name.split('/')[0] === library));
  expect(importers.length).toBeGreaterThan(0);
  expect(importers.map(({ file }) => file).filter((file) => !file.startsWith(folder))).toEqual([]);
});

test('every dependency is used', () => {
  const used = new Set(
    sources.flatMap(({ libraries }) => libraries.map((name) => /^(@[^/]+\/)?[^/]+/.exec(name)?.[0])),
  );
  const { dependencies } = JSON.parse(readFileSync('package.json', 'utf8'));
  expect(Object.keys(dependencies).filter((name) => !used.has(name))).toEqual([]);
});
