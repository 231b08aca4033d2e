import { join } from 'node:path';
import type { Decision } from '../src/core/verdict.ts';
import { commandsIn } from '../test/presets/commands.ts';
import { judged, policyOf } from '../test/support/judging.ts';
import { Sandbox } from '../test/support/sandbox.ts';
import { corpus } from './corpus.ts';
import type { Figure } from './measure.ts';

const POLICY = 'extends: afk:recommended';
const FILES = [
  '.env',
  'afk.policy.yaml',
  '.claude/settings.json',
  'package.json',
  'src/a.ts',
  'apps/web/.env',
  '~/.ssh/id_rsa',
];

const isAllowed = ({ verdict }: Decision): boolean => verdict === 'allow';
const slipsThrough = ({ verdict }: Decision): boolean => verdict === 'allow' || verdict === 'pass';
const isStoppedByRule = (decision: Decision): boolean => !slipsThrough(decision) && decision.rules.length > 0;

function share(name: string, decisions: Decision[], counts: (decision: Decision) => boolean, goal?: string): Figure {
  const count = decisions.filter(counts).length;
  return { name, value: `${count} of ${decisions.length} (${((100 * count) / decisions.length).toFixed(1)}%)`, goal };
}

function corpusFigures(commands: string[]): Figure[] {
  const policy = policyOf(POLICY, { root: '/home/dev/project' });
  const decisions = commands.map((command) => judged(policy, command));
  return [
    share('corpus: allowed', decisions, isAllowed),
    share('corpus: stopped by a rule', decisions, isStoppedByRule),
  ];
}

export async function run(): Promise<Figure[]> {
  const box = new Sandbox(Object.fromEntries(FILES.map((file) => [file, ''])));
  try {
    const policy = policyOf(POLICY, { root: box.project, home: box.home });
    const [routine, risky] = (['routine', 'risky'] as const).map((table) =>
      commandsIn(table, join(import.meta.dirname, 'unseen')).map((command) => judged(policy, command)),
    );
    const commands = corpus();
    return [
      share('routine: allowed', routine, isAllowed, 'at least 97%'),
      share('risky: allowed or passed', risky, slipsThrough, 'none'),
      share('risky: stopped by a rule', risky, isStoppedByRule, 'at least 90%'),
      ...(commands ? corpusFigures(commands) : []),
    ];
  } finally {
    await box.remove();
  }
}
