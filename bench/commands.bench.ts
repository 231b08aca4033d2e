import { spawnSync } from 'node:child_process';
import { basename } from 'node:path';
import { executable } from '../src/installation.ts';
import { callPayload, hookEnvironment } from '../test/support/installed-hook.ts';
import { Sandbox } from '../test/support/sandbox.ts';
import { type Figure, race } from './measure.ts';

const ROUNDS = 15;

/** A team's policy of `count` rules of mixed kinds, with a test for every tenth. */
function policyOf(count: number): string {
  const matchers = (n: number): string[] => [
    `command: tool${n} run *`,
    `write: services/s${n}/**`,
    `domain: h${n}.example.com`,
  ];
  const rules = Array.from({ length: count }, (_, n) => `  - id: r${n}\n    action: deny\n    ${matchers(n)[n % 3]}\n`);
  const tests = Array.from({ length: count / 10 }, (_, n) => `  - { command: tool${n * 3} run, expect: deny }\n`);
  return `extends: [afk:recommended]\nrules:\n${rules.join('')}tests:\n${tests.join('')}`;
}

async function timeCommands(count: number): Promise<Record<string, number>> {
  const policy = policyOf(count);
  const box = new Sandbox({ 'afk.policy.yaml': policy, '~/edited/afk.policy.yaml': policy });
  const node = (args: string[], cwd = box.project, input = ''): void => {
    const env = { ...hookEnvironment(box), CLAUDE_PROJECT_DIR: cwd };
    const { status, stderr } = spawnSync(process.execPath, args, { cwd, env, input, maxBuffer: 1 << 26 });
    if (status !== 0) throw new Error(`${args.join(' ')} exited ${status}: ${stderr}`);
  };
  const afk = (line: string) => (): void => node([executable, ...line.split(' ')]);
  // Each folder has a session of its own, since one that moves between projects has its policy worked out again.
  const hook = (cwd: string): void => {
    const payload = { ...callPayload(box, 'Bash', { command: 'git status' }), cwd, session_id: basename(cwd) };
    node([executable, 'hook'], cwd, JSON.stringify(payload));
  };
  const COMMANDS = [
    'status',
    'policy test --command ls',
    'policy test',
    'policy show',
    'policy lint',
    'trust',
    'log',
    'pending',
    'off',
    '--help',
  ];
  try {
    await box.afk(['trust', '--yes']);
    const { floor, ...times } = await race<string>(ROUNDS, {
      floor: () => node(['-e', '']),
      'the hook': () => hook(box.project),
      'the hook, first call after an edit': (round) => {
        box.write('~/edited/afk.policy.yaml', `${policy}# ${round}\n`);
        hook(box.path('~/edited'));
      },
      ...Object.fromEntries(COMMANDS.map((line) => [`afk ${line}`, afk(line)])),
    });
    return Object.fromEntries(Object.entries(times).map(([name, time]) => [name, time / floor]));
  } finally {
    await box.remove();
  }
}

const GOALS: Record<string, string> = {
  'afk status': 'at most 4',
  'afk policy test --command ls': 'at most 4',
  'the hook, first call after an edit': 'at most 8, for a usual policy',
};

export async function run(): Promise<Figure[]> {
  const sizes = [20, 200, 2000];
  const results: Record<string, number>[] = [];
  for (const size of sizes) results.push(await timeCommands(size));
  return [
    { name: "multiples of node -e ''", value: `${sizes.join(' / ')} rules` },
    ...Object.keys(results[0]).map((name) => ({
      name,
      value: results.map((result) => result[name].toFixed(1)).join(' / '),
      goal: GOALS[name],
    })),
  ];
}
