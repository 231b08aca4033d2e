import { appendFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { Sandbox } from '../test/support/sandbox.ts';
import { exchange, transcriptPath } from '../test/support/transcripts.ts';
import { elapsed, type Figure } from './measure.ts';

const CALLS = 200_000;
const RULES = 2000;
const GIGABYTE = 1e9;

/** A working session's mix. Each call has a number of its own, so that no two are the same. */
const CALL_KINDS: ((n: number) => string | [string, object])[] = [
  (n) => ['Read', { file_path: `src/part${n % 50}/file${n}.ts` }],
  (n) => ['Edit', { file_path: `src/part${n % 50}/file${n}.ts`, old_string: 'a', new_string: 'b' }],
  (n) => ['Grep', { pattern: `name${n}`, path: 'src' }],
  (n) => `cd api && npm test -- case${n} 2>&1 | tail -20`,
  (n) => `git add src/file${n}.ts && git commit -m "Fix ${n}"`,
  (n) => `grep -rn name${n} src | head`,
  (n) => `git push origin feature/${n}`,
  (n) => `tool${n % 300}x sync --id ${n}`,
];

function writeHistory(box: Sandbox, calls: number, resultBytes: number): void {
  const result = 'const name = "value";\n'.repeat(resultBytes / 25);
  for (let first = 0; first < calls; first += 1000) {
    const path = transcriptPath(box, box.project, `${Math.floor(first / 10_000)}.jsonl`);
    const lines = Array.from({ length: 1000 }, (_, n) =>
      exchange(CALL_KINDS[n % CALL_KINDS.length]?.(first + n) ?? '', box.project, { result }),
    );
    if (box.exists(path)) appendFileSync(path, lines.join(''));
    else box.write(path, lines.join(''));
  }
}

function largePolicy(flip: number): string {
  const matchers = [
    (n: number) => `command: tool${n % 40}x task${n} *`,
    (n: number) => `write: gen/part${n}/**/*.ts`,
    (n: number) => `domain: host${n}.example.com`,
    (n: number) => `tool: mcp__server${n}__*`,
  ];
  const rules = Array.from({ length: RULES }, (_, n) => {
    const action = ['allow', 'allow', 'ask-remote', 'allow', 'deny'][(n + flip) % 5];
    return `  - id: rule-${n}\n    action: ${action}\n    ${matchers[n % matchers.length]?.(n)}\n`;
  });
  return `extends: afk:recommended\nrules:\n${rules.join('')}`;
}

/** The whole command, start-up included. */
async function measure(box: Sandbox, args: string[]) {
  const report = box.write('~/peak.mjs', "process.on('exit', () => console.error(process.resourceUsage().maxRSS));");
  let run = { code: null as number | null, stdout: '', stderr: '' };
  const milliseconds = await elapsed(async () => {
    run = await box.afk(['policy', ...args, '--json'], { env: { NODE_OPTIONS: `--import=${pathToFileURL(report)}` } });
  });
  if (run.code !== 0) throw new Error(`afk policy ${args.join(' ')} failed: ${run.stderr}${run.stdout.slice(0, 500)}`);
  const seconds = milliseconds / 1000;
  const value = `${seconds.toFixed(2)} s, ${Math.round(Number(run.stderr) / 1024)} MiB`;
  return { seconds, value, output: JSON.parse(run.stdout) };
}

export async function run(): Promise<Figure[]> {
  const box = new Sandbox({
    '~/.afk/afk.policy.yaml': 'extends: afk:recommended\n',
    'before.yaml': largePolicy(0),
    'after.yaml': largePolicy(1),
  });
  try {
    const lint = await measure(box, ['lint', 'before.yaml']);
    const diff = await measure(box, ['diff', 'before.yaml', 'after.yaml']);
    writeHistory(box, CALLS, 0);
    const replay = await measure(box, ['replay']);
    const suggest = await measure(box, ['suggest']);
    const history = await measure(box, ['diff', 'afk:baseline', 'afk:recommended']);
    writeHistory(box, CALLS, GIGABYTE / CALLS);
    const large = await measure(box, ['replay']);
    return [
      { name: `lint, ${RULES} rules`, value: lint.value, goal: 'under 2 s' },
      { name: `diff, ${diff.output.changes.length} of ${RULES} rules changed`, value: diff.value },
      {
        name: 'replay, calls a second',
        value: String(Math.round(replay.output.calls / replay.seconds)),
        goal: '20000',
      },
      { name: `replay, over 1 GB with ${large.output.calls} calls`, value: large.value, goal: 'under 200 MiB' },
      { name: `suggest, ${CALLS} calls`, value: suggest.value },
      { name: `diff, ${CALLS} past calls`, value: history.value },
    ];
  } finally {
    await box.remove();
  }
}
