import { spawnSync } from 'node:child_process';
import { callPayload, hookEnvironment, installedCommand } from '../test/support/installed-hook.ts';
import { Sandbox } from '../test/support/sandbox.ts';
import { corpusFiles, readCorpus } from './corpus.ts';
import { elapsed, type Figure, median, percentile, race } from './measure.ts';

// AFK_CORPUS=sessions.jsonl npm run bench -- tail

const FILES = 20_000;
const PER_FOLDER = 50;
const ROUNDS = 9;
/** The hook keeps the code that V8 has compiled, so its first runs are slower. */
const WARM_UP_ROUNDS = 10;
const MOST_CORPUS_CALLS = 800;

const times = <Item>(count: number, make: (index: number) => Item): Item[] =>
  Array.from({ length: count }, (_, index) => make(index));

const REGEX_SHAPES = [
  (n: number) => `^deploy-${n} .*--force`,
  (n: number) => `\\b(?:kubectl|helm) .*(?:prod|live)-${n}\\b`,
  (n: number) => `(?i)drop\\s+table\\s+orders_${n}`,
  (n: number) => `^git push .*release/${n}\\.[0-9]+`,
  (n: number) => `^(npm|pnpm|yarn) (run )?migrate:${n}( |$)`,
];

const CHAIN_LINKS = [
  (n: number) => `echo "step ${n}"`,
  (n: number) => `grep -n total src/m0/f${n % PER_FOLDER}.ts | head -${n}`,
  (n: number) => `mkdir -p out/d${n}`,
  (n: number) => `git log --oneline -${n}`,
];

function chainOf(bytes: number): string {
  let text = 'true';
  for (let n = 0; text.length < bytes; n++) text += ` && ${CHAIN_LINKS[n % CHAIN_LINKS.length](n)}`;
  return text;
}

async function install(box: Sandbox, regexes = 0): Promise<void> {
  const rules = times(regexes, (n) => ({ action: 'deny', regex: REGEX_SHAPES[n % REGEX_SHAPES.length](n) }));
  box.write('afk.policy.yaml', { extends: ['afk:recommended'], rules });
  await box.afk(['trust', '--yes']);
  await box.afk(['install', '--scope', 'user']);
}

function fillRepository(box: Sandbox): void {
  box.write('.gitignore', '*.db\n*.log\ndist\nnode_modules\n');
  box.write('package.json', { scripts: { test: 'vitest run', build: 'tsc', lint: 'biome check .' } });
  for (let n = 0; n < FILES - 8000; n++) box.write(`src/m${Math.floor(n / PER_FOLDER)}/f${n}.ts`, `${n}\n`);
  for (let n = 0; n < 8000; n++) box.write(`pages/p${n}.md`, `${n}\n`);
  box.git('add', '--all');
  box.git('-c', 'gc.auto=0', 'commit', '--quiet', '--message=Start');
  for (let n = 0; n < 3000; n++) box.write(`notes/n${n}.txt`, `note ${n}\n`);
  box.write('copies/.keep', '');
}

/** Without a `verdict`, any will do. */
function hookRun(box: Sandbox, tool: string, input: object, verdict = ''): () => void {
  const [program, args] = installedCommand(box, 'PreToolUse');
  return () => {
    const payload = JSON.stringify(callPayload(box, tool, input));
    const { status, stdout } = spawnSync(program, args, {
      cwd: box.project,
      env: hookEnvironment(box),
      input: payload,
    });
    if (status !== 0 || !stdout.includes(verdict))
      throw new Error(`${payload.slice(0, 500)} gave ${status}: ${stdout}`);
  };
}

function bareNode(box: Sandbox): () => void {
  return () => spawnSync(process.execPath, ['-e', ''], { env: hookEnvironment(box), input: '{}' });
}

function figure(name: string, time: number, node: number, goal?: number): Figure {
  return {
    name,
    value: `${time.toFixed(1)} ms, ${(time / node).toFixed(2)} x node`,
    goal: goal ? `at most ${goal} x node` : undefined,
  };
}

async function caseFigures(large: Sandbox, some: Sandbox, many: Sandbox): Promise<Figure[]> {
  const usual = 'git status --short && npm test 2>&1 | tail -20';
  const cases: [name: string, box: Sandbox, command: string, goal?: number][] = [
    ['a plain command', large, 'ls src'],
    ['200 regexes', some, usual, 1.5],
    ['2,000 regexes', many, usual, 3],
    ['a glob that counts the lines of 8,000 files', large, 'wc -l pages/*.md', 4],
    ['a glob that searches 8,000 files', large, 'grep -n total pages/*.md', 4],
    ['a glob that edits 8,000 files', large, 'sed -i s/old/new/ pages/*.md', 4],
    ['printing, copying and staging 3,000 new files', large, 'cat notes/* && cp notes/* copies && git add notes'],
    ['a 60 KB chain of commands', large, chainOf(60_000), 6],
    ['deleting a committed file', large, 'rm src/m0/f1.ts', 2],
    ['deleting a committed folder', large, 'rm -r src/m1', 2],
  ];
  const contenders = Object.fromEntries([
    ['node', bareNode(large)],
    ...cases.map(([name, box, command]) => [name, hookRun(box, 'Bash', { command }, '"allow"')]),
  ]);
  await race(WARM_UP_ROUNDS, contenders);
  const time = await race(ROUNDS, contenders);
  return [
    figure("node -e ''", time.node, time.node),
    ...cases.map(([name, , , goal]) => figure(name, time[name], time.node, goal)),
  ];
}

/** Each call of an even sample runs once, with a bare Node after every fourth. */
async function corpusFigures(box: Sandbox): Promise<Figure[]> {
  const all = corpusFiles().flatMap(readCorpus);
  if (all.length === 0) return [{ name: 'the corpus', value: 'not run: set AFK_CORPUS' }];
  const count = Math.min(all.length, MOST_CORPUS_CALLS);
  const [hook, node]: number[][] = [[], []];
  for (let n = 0; n < count; n++) {
    const { tool, input } = all[Math.floor((n * all.length) / count)];
    const moved = JSON.stringify(input).replaceAll('/home/dev/project', box.project).replaceAll('/home/dev', box.home);
    hook.push(await elapsed(hookRun(box, tool, JSON.parse(moved))));
    if (n % 4 === 0) node.push(await elapsed(bareNode(box)));
  }
  return [
    figure(`${count} calls of the corpus, the median`, median(hook), median(node), 1.2),
    figure(`${count} calls of the corpus, the 99th percentile`, percentile(hook, 0.99), median(node), 2),
  ];
}

export async function run(): Promise<Figure[]> {
  const [large, some, many] = times(3, () => new Sandbox());
  try {
    await Promise.all([install(large), install(some, 200), install(many, 2000)]);
    fillRepository(large);
    const cases = await caseFigures(large, some, many);
    // The corpus has calls that stage everything, and a session rarely has thousands of new files.
    large.git('clean', '--force', '-d', '--quiet');
    return [...cases, ...(await corpusFigures(large))];
  } finally {
    await Promise.all([large, some, many].map((box) => box.remove()));
  }
}
