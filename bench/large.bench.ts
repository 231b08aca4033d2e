import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { callOf } from '../src/agents/claude/tools.ts';
import { DAEMON_FLAGS } from '../src/daemon/launch.ts';
import { residentEndpoint } from '../src/daemon/resident-endpoint.ts';
import { decide, loadPolicy } from '../src/index.ts';
import { executable } from '../src/installation.ts';
import { verdictFields } from '../src/state/audit/call-line.ts';
import { AUDIT_VERSION, ROTATE_AT_BYTES } from '../src/state/audit/log.ts';
import type { AuditLine } from '../src/state/audit/record.ts';
import { remembered } from '../src/text/remembered.ts';
import { FakeTelegram } from '../test/support/fake-telegram.ts';
import { post } from '../test/support/resident.ts';
import { Sandbox, until } from '../test/support/sandbox.ts';
import { callTo, HEADLESS, readReply, Session } from '../test/support/session.ts';
import { exchange, transcriptPath } from '../test/support/transcripts.ts';
import { corpusFiles, readCorpus } from './corpus.ts';
import { type Figure, median } from './measure.ts';

const LOG_BYTES = 110e6;
const EDIT_BYTES = 12e6;
const RULES = 2000;
const REPLAYED = 20_000;
/** The log then spans about two months. */
const BETWEEN_CALLS = 30_000;

type PastCall = [tool: string, input: Record<string, unknown>];

/** Stands in for a corpus. These are shorter than real calls, and so quicker to judge. */
const MADE_UP = Array.from({ length: 250 }, (_, n): PastCall[] => [
  ['Read', { file_path: `src/part${n % 50}/file${n}.ts` }],
  ['Edit', { file_path: `src/part${n % 50}/file${n}.ts` }],
  ['Grep', { pattern: `name${n}`, path: 'src' }],
  ['Bash', { command: `cd api && npm test -- case${n} 2>&1 | tail -20` }],
  ['Bash', { command: `git add src/file${n}.ts && git commit -m "Fix ${n}"` }],
  ['Bash', { command: `grep -rn name${n} src | head` }],
  ['Bash', { command: `git push origin feature/${n}` }],
  ['Bash', { command: `tool${n % 30}x sync --id ${n}` }],
]).flat();

/** The corpus over and over. Each lap marks its calls, so that they repeat no more often than the corpus's own. */
function pastCalls(box: Sandbox): (n: number) => PastCall {
  const real = corpusFiles()
    .flatMap(readCorpus)
    .map(({ tool, input }) => JSON.stringify([tool, input]).replaceAll('/home/dev/project', box.project))
    .map((text): PastCall => JSON.parse(text));
  const calls = real.length > 0 ? real : MADE_UP;
  return (n) => {
    const [tool, input] = calls[n % calls.length];
    return [tool, { ...input, description: `lap ${Math.floor(n / calls.length)}` }];
  };
}

/** Rotated as afk does it, with the verdicts that the policy gives and an answer to each question. Returns the number of calls. */
function writeLog(box: Sandbox): number {
  const callAt = pastCalls(box);
  const policy = loadPolicy({ file: 'afk:recommended', dir: box.project, home: box.home });
  const verdictOn = remembered((text: string) => {
    const call = callOf(JSON.parse(text));
    const { verdict, rules } = verdictFields(call, decide(policy, call), policy.root);
    return { verdict, rules };
  });
  const files = Math.ceil(LOG_BYTES / ROTATE_AT_BYTES);
  const lineOf = (line: AuditLine): string => `${JSON.stringify({ version: AUDIT_VERSION, ...line })}\n`;
  let n = 0;
  for (let age = 0; age < files; age++) {
    const newestFirst: string[] = [];
    for (let bytes = 0; bytes < LOG_BYTES / files; n++) {
      const [id, time] = [`call-${n}`, new Date(Date.now() - n * BETWEEN_CALLS).toISOString()];
      const [tool, input] = callAt(n);
      const { verdict, rules } = verdictOn(JSON.stringify({ tool, input: { ...input, description: undefined } }));
      const isAsked = verdict === 'ask-remote';
      const call = lineOf({
        ...{ type: 'call', id, time, session: `session-${Math.floor(n / 500)}`, client: 'claude' },
        ...{ project: box.project, startDir: box.project, cwd: box.project, permissionMode: 'default', tool, input },
        ...{ verdict, reason: '', rules, handling: isAsked ? 'wait' : verdict },
      });
      const answer = { id, time, result: 'allowed', how: 'approve', waitedMs: 9000, summary: 'approved' } as const;
      const text = call + (isAsked ? lineOf({ type: 'answer', ...answer }) : '');
      newestFirst.push(text);
      bytes += Buffer.byteLength(text);
    }
    box.write(`~/.afk/audit${age > 0 ? `.${files - age}-1` : ''}.jsonl`, newestFirst.reverse().join(''));
  }
  return n;
}

/** Kinds of rule that have no literal start for the index to file them under, or that lint tries many calls on. */
const HARD_RULES: Record<string, (n: number) => string> = {
  regexes: (n) => `regex: '^tool${n}x\\s+(run|sync) .*--id=\\d+'`,
  'paths that start with a wildcard': (n) => `write: '**/*.kind${n}'`,
  'commands that start with a wildcard': (n) => `command: '*tool${n}x run *'`,
  'hosts that start with a wildcard': (n) => `domain: '*.h${n}x.example.com'`,
  pushes: (n) => `push: 'team${n}x/*'`,
  'commands that differ in a variable': (n) => `command: STAGE=s${n}x deploy *`,
  'commands that differ in a branch': (n) => `command: deploy *\n    when: { branch: b${n}x }`,
  'tools that differ in their input': (n) => `tool: mcp__db__query\n    input: { table: t${n}x }`,
  'commands that a timeout allows': (n) => `command: tool${n}x run *\n    on_timeout: allow`,
};

/** The rules take turns at the actions. */
function policyOf(matcher: (n: number) => string, ...actions: string[]): string {
  const rules = Array.from(
    { length: RULES },
    (_, n) => `  - id: r${n}\n    action: ${actions[n % actions.length]}\n    ${matcher(n)}\n`,
  );
  return `extends: afk:recommended\nrules:\n${rules.join('')}`;
}

interface Cost {
  milliseconds: number;
  cpu: number;
}

/** The medians of a whole process, start-up included. */
function costOf(box: Sandbox, args: string[], rounds: number): Cost {
  const report = box.write(
    '~/cpu.cjs',
    "process.on('exit', () => require('fs').writeSync(2, JSON.stringify(process.cpuUsage())));",
  );
  const options = { cwd: box.project, env: box.env, encoding: 'utf8', maxBuffer: 2 ** 28 } as const;
  const costs = Array.from({ length: rounds }, () => {
    const start = performance.now();
    const { status, stderr } = spawnSync(process.execPath, ['--require', report, ...args], options);
    const milliseconds = performance.now() - start;
    // Lint and diff exit with 1 when they find something.
    if ((status !== 0 && status !== 1) || !stderr.startsWith('{')) throw new Error(`${args.join(' ')}: ${stderr}`);
    const { user, system } = JSON.parse(stderr);
    return { milliseconds, cpu: (user + system) / 1000 };
  });
  return { milliseconds: median(costs.map((each) => each.milliseconds)), cpu: median(costs.map(({ cpu }) => cpu)) };
}

function commandFigures(box: Sandbox): Figure[] {
  const afk = (line: string, rounds = 1): Cost => costOf(box, [executable, ...line.split(' ')], rounds);
  const multiple = (name: string, line: string, goal: number, rounds?: number): Figure => {
    const [floor, { milliseconds, cpu }] = [costOf(box, ['-e', ''], 7), afk(line, rounds)];
    const value = `${(milliseconds / floor.milliseconds).toFixed(1)} (${(cpu / floor.cpu).toFixed(1)} in CPU time)`;
    return { name, value, goal: String(goal) };
  };

  const figures = Object.entries(HARD_RULES).flatMap(([kind, matcher]) => {
    box.write('asks.yaml', policyOf(matcher, 'ask-remote'));
    // Lint tries each rule against the stricter ones.
    box.write('mixed.yaml', policyOf(matcher, 'ask-remote', 'deny'));
    return [
      multiple(`lint, ${RULES} ${kind}`, 'policy lint asks.yaml', 50),
      multiple('the same, of which half deny', 'policy lint mixed.yaml', 50),
    ];
  });
  box.write('asks.yaml', policyOf(HARD_RULES.regexes, 'ask-remote'));
  box.write('allows.yaml', policyOf(HARD_RULES.regexes, 'allow'));
  figures.push(multiple(`diff, ${RULES} regexes that all change`, 'policy diff asks.yaml allows.yaml', 50));

  const kind = corpusFiles().length > 0 ? 'real' : 'made-up';
  const callAt = pastCalls(box);
  const exchanges = Array.from({ length: REPLAYED }, (_, n) => exchange(callAt(n), box.project));
  const transcript = box.write(transcriptPath(box, box.project), exchanges.join(''));
  const { milliseconds, cpu } = afk('policy replay');
  const [rate, cpuRate] = [milliseconds, cpu].map((time) => Math.round((1000 * REPLAYED) / time));
  figures.push({ name: `replay, ${kind} calls a second`, value: `${rate} (${cpuRate} in CPU time)`, goal: '20000' });
  rmSync(transcript);

  const logged = writeLog(box);
  return [
    ...figures,
    ...['log', 'log --since 1h', 'log --summary'].map((line) => multiple(`${line}, 110 MB`, line, 5, 7)),
    multiple(`suggest, 110 MB with ${logged} ${kind} calls`, 'policy suggest', 150),
  ];
}

/** Loaded into the daemon. It notes the longest gap between two turns of a timer, and reports on a signal. */
const WATCH = `
const clocks = () => [performance.now(), (process.cpuUsage().user + process.cpuUsage().system) / 1000];
let [last, longest] = [clocks(), [0, 0]];
setInterval(() => {
  const now = clocks();
  longest = now.map((time, index) => Math.max(longest[index], time - last[index]));
  last = now;
}, 2).unref();
process.on('SIGUSR2', () => {
  const peak = /VmHWM:\\s*(\\d+)/.exec(require('fs').readFileSync('/proc/self/status', 'utf8'))[1];
  console.log(JSON.stringify([...longest, peak * 1024]));
  longest = [0, 0];
});`;

const sourceOf = (bytes: number, name: string): string =>
  Array.from({ length: bytes / 30 }, (_, n) => `const ${name}${String(n).padStart(7, '0')} = "value";\n`).join('');

/** From the request to its approval on the phone. */
async function daemonFigure(via: 'command' | 'resident'): Promise<Figure> {
  const telegram = await FakeTelegram.start();
  const box = new Sandbox({
    '~/.afk/config.json': telegram.config,
    '~/.afk/afk.policy.yaml': 'rules:\n  - action: ask-remote\n    write: src/**\n',
  });
  const script = join(dirname(executable), 'daemon.cjs');
  const args = ['--require', box.write('~/watch.cjs', WATCH), ...DAEMON_FLAGS, script, box.home];
  const daemon = spawn(process.execPath, args, { env: box.env });
  const watched = async (): Promise<number[]> => {
    if (!daemon.kill('SIGUSR2')) throw new Error('the daemon has exited');
    return JSON.parse(String(await once(daemon.stdout, 'data')));
  };
  const approve = async (file_path: string, bytes: number): Promise<void> => {
    const edit = { file_path, old_string: sourceOf(bytes / 2, 'first'), new_string: sourceOf(bytes / 2, 'later') };
    const [session, call] = [new Session(box, HEADLESS), callTo('Edit', edit)];
    const endpoint = via === 'resident' && (await residentEndpoint(box.home));
    const hook = endpoint
      ? post(endpoint, session.payload('PreToolUse', call), { env: HEADLESS }).then(({ body }) => readReply(body))
      : session.gate(call);
    telegram.tap(await telegram.card(file_path, 120_000), 'Approve');
    if ((await hook).verdict !== 'allow') throw new Error(`the edit of ${file_path} was not allowed`);
  };
  try {
    await until(() => telegram.polling);
    await box.afk(['on']);
    await approve(box.path('src/small.ts'), 60);
    await watched();
    await approve(box.path('src/large.ts'), EDIT_BYTES);
    const [blocked, cpu, peak] = await watched();
    return {
      name: `the daemon, a card with a 12 MB edit, from the ${via} hook`,
      value: `blocked for ${blocked.toFixed(0)} ms (${cpu.toFixed(0)} in CPU time), ${(peak / 1e6).toFixed(0)} MB`,
      goal: '100 ms, 120 MB',
    };
  } finally {
    await box.remove();
    daemon.kill();
    await telegram.stop();
  }
}

export async function run(): Promise<Figure[]> {
  const box = new Sandbox({ '~/.afk/afk.policy.yaml': 'extends: afk:recommended\n' });
  try {
    return [
      { name: "multiples of node -e ''", value: '' },
      ...commandFigures(box),
      await daemonFigure('command'),
      await daemonFigure('resident'),
    ];
  } finally {
    await box.remove();
  }
}
