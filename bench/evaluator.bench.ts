import type { Policy } from '../src/decide/policy.ts';
import { decide } from '../src/index.ts';
import { commandsIn } from '../test/presets/commands.ts';
import { policyOf, rules } from '../test/support/judging.ts';
import { Sandbox } from '../test/support/sandbox.ts';
import { corpus } from './corpus.ts';
import { type Figure, median, percentile, race } from './measure.ts';

function policyWith(count: number, root: string): Policy {
  const kinds = [
    (n: number) => `action: allow, command: tool${n} run *`,
    (n: number) => `action: deny, command: git verb${n} *`,
    (n: number) => `action: ask-remote, command: npm run task${n} *`,
    (n: number) => `action: ask-remote, write: area${n}/**`,
    (n: number) => `action: deny, domain: host${n}.example.com`,
  ];
  const bodies = Array.from({ length: count }, (_, n) => kinds[n % kinds.length]?.(n) ?? '');
  const policy = policyOf(`extends: afk:recommended\n${rules(...bodies)}`, { root });
  if (policy.problems.length > 0) throw new Error(policy.problems.join('\n'));
  return policy;
}

function microseconds(policy: Policy, command: string): number {
  const start = performance.now();
  decide(policy, { tool: 'Bash', input: { command } });
  return (performance.now() - start) * 1000;
}

async function figuresIn(root: string): Promise<Figure[]> {
  const commands = corpus() ?? [...commandsIn('routine'), ...commandsIn('risky')];
  const timeAll = (policy: Policy): number[] => commands.map((command) => microseconds(policy, command));
  const [recommended, small, large] = [0, 500, 5000].map((count) => policyWith(count, root));
  const rounds = Array.from({ length: 6 }, () => timeAll(recommended)).slice(3);
  const times = commands.map((_, index) => median(rounds.map((round) => round[index] ?? 0)));
  const scaled = await race(3, { small: () => timeAll(small), large: () => timeAll(large) });
  const oversized = median(Array.from({ length: 3 }, () => microseconds(recommended, '$(('.repeat(1_000_000))));
  return [
    { name: `median of ${commands.length} commands`, value: `${median(times).toFixed(0)} µs`, goal: '100 µs' },
    { name: '99th percentile', value: `${percentile(times, 0.99).toFixed(0)} µs` },
    { name: '5,000 rules against 500', value: `${(scaled.large / scaled.small).toFixed(2)}x`, goal: '2x' },
    { name: '3 MB of nested expansions', value: `${(oversized / 1000).toFixed(1)} ms` },
  ];
}

/**
 * The project is a checkout of this repository, so paths and globs meet a real disk. It is a fresh one, since a `find`
 * would also go through the downloads in `.cache`, where Wine has a link to the whole machine.
 */
export async function run(): Promise<Figure[]> {
  const box = new Sandbox();
  try {
    box.git('pull', '--quiet', process.cwd(), 'HEAD');
    return await figuresIn(box.project);
  } finally {
    await box.remove();
  }
}
