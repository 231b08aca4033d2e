import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { sandbox } from '../support/test-sandbox.ts';
import { writeTranscript } from '../support/transcripts.ts';
import { APPROVED, logCall } from './audit-lines.ts';

const numbered = (count, entry) => Array.from({ length: count }, (_, n) => entry.replace('#', String(n)));

const permissions = {
  allow: [
    ...['billing', 'catalog', 'search', 'mailer'].flatMap((tool) => numbered(15, `Bash(${tool} job#:*)`)),
    ...numbered(10, 'Bash(billing job# *)'),
    ...numbered(10, 'Bash(./scripts/check#.sh)'),
    ...numbered(10, 'WebFetch(domain:docs#.example.com)'),
    ...numbered(10, 'mcp__tracker__get#'),
    ...numbered(5, 'Edit(/generated/part#/**)'),
    ...numbered(12, 'Bash(git commit -m "Fix number #")'),
    'Bash(API_TOKEN=s3cr3tvalue99 billing login)',
    'Bash(done)',
    'Bash(python3:*)',
  ],
  ask: [...numbered(5, 'Bash(billing refund#:*)'), ...numbered(3, 'Edit(/db/schema#/**)')],
  deny: [
    ...numbered(5, 'Read(/private/part#/**)'),
    ...numbered(4, 'Bash(mailer blast#:*)'),
    ...numbered(3, 'mcp__db__drop#'),
  ],
};

/** Each command of the page, with the lines that it must print in this order. `...` is any text. */
function stepsOf(page: string) {
  const blocks = [...page.matchAll(/```console\r?\n(.*?)```/gs)].map(([, block]) => block);
  return blocks.flatMap((block) => block.split(/^\$ /m).slice(1)).map((step) => step.trimEnd().split(/\r?\n/));
}

test('the commands of docs/policy-tools.md print what it shows', async () => {
  const box = sandbox({ '.claude/settings.json': { permissions }, 'package.json': { scripts: { test: 'vitest' } } });
  writeTranscript(box, [...numbered(32, 'git log -#'), ...numbered(6, 'shopctl sync #.csv'), 'git push', 'git push']);
  const rules = [{ id: 'git.push', file: 'afk:protect/git', line: 5 }];
  logCall(box, 'git push origin main', { session: 'session', rules }, APPROVED);

  const steps = stepsOf(readFileSync('docs/policy-tools.md', 'utf8'));
  expect(steps.length).toBeGreaterThan(10);
  for (const [line, ...shown] of steps) {
    const [program, ...args] = line.match(/(?<=")[^" ][^"]*(?=")|[^" ]+/g);
    if (program === 'git') {
      box.git(...args);
      continue;
    }
    const { code, stdout, stderr } = await box.afk(args);
    const pieces = shown.flatMap((each) => each.split('...')).map((piece) => piece.replace(/[^\w ]/g, '\\$&'));
    expect(stdout + stderr, line).toMatch(new RegExp(pieces.join('.*'), 's'));
    const fails = shown.includes('1 finding') || line.includes('--fail-on');
    expect(code, line).toBe(fails ? 1 : 0);
    if (shown.includes('1 finding')) {
      box.write('afk.policy.yaml', box.read('afk.policy.yaml').replace('python3 *', 'python3 scripts/seed.py *'));
    }
  }
});
