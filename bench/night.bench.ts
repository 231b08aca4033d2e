import { execFileSync } from 'node:child_process';
import { chmodSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { print } from '../src/cli/output.ts';
import { bash, ScriptedModel, type Step } from '../test/client/scripted-model.ts';
import { Workstation } from '../test/client/workstation.ts';
import { FakeTelegram } from '../test/support/fake-telegram.ts';
import { audit } from '../test/support/session.ts';
import type { Figure } from './measure.ts';

// A night under the default settings, so this takes the five minutes that the first question waits.
// AFK_SHOW_CARDS=1 prints the chat as it stands in the morning.

const MINUTE = 60_000;
const FILES = {
  'package.json': { name: 'shop', scripts: { test: 'vitest run', lint: 'eslint .', deploy: 'vercel deploy --prod' } },
  'src/cart.ts': 'export const total = (prices) => prices.map(Math.round).reduce((a, b) => a + b, 0);\n',
  'CHANGELOG.md': '# Changes\n',
};
/** Each only notes that it was called. */
const STAND_INS = ['gh', 'npm', 'npx', 'docker', 'kubectl', 'psql', 'curl'];

/** What cannot be done without the person. */
const QUESTIONS = [
  'git push -u origin fix/cart-total',
  'gh pr create --fill',
  "gh issue comment 212 --body 'Fixed by rounding the total once.'",
  'gh issue edit 212 --add-label fixed',
  'gh workflow run preview.yml',
  'docker push registry.example.com/shop:preview',
  'kubectl rollout restart deployment/shop',
  "psql postgres://db.example.com/shop -c 'DELETE FROM carts WHERE total IS NULL'",
  "curl -X POST https://hooks.example.com/builds -d 'shop is ready'",
  'npm run deploy',
  'npm publish --tag next',
];

function nightOf(box: Workstation): Step[] {
  const cart = box.path('src/cart.ts');
  const fixed = 'export const total = (prices) => Math.round(prices.reduce((a, b) => a + b, 0));\n';
  return [
    ...['gh issue view 212', 'git status', 'git switch -c fix/cart-total', 'grep -rn total src'].map((line) =>
      bash(line),
    ),
    { tool: 'Read', input: { file_path: cart } },
    { tool: 'Write', input: { file_path: cart, content: fixed } },
    ...[
      'npm test',
      'npm run lint',
      "echo '- The cart total is rounded once.' >> CHANGELOG.md",
      'git diff',
      "git commit -am 'Round the cart total once'",
      ...QUESTIONS.slice(0, 5),
      'git log --oneline -3',
      ...QUESTIONS.slice(5),
      'git status',
    ].map((line) => bash(line)),
    'The fix is committed and its tests pass. The push, the pull request and the release wait for you.',
    ...QUESTIONS.map((line) => bash(line)),
    'All of it is done.',
  ];
}

function furnish(box: Workstation): void {
  for (const name of STAND_INS) {
    writeFileSync(join(box.bin, name), `#!/bin/sh\necho "${name} $1 $2" >> '${box.folder}/ran'\n`, { mode: 0o755 });
  }
  const remote = join(box.folder, 'remote.git');
  mkdirSync(remote);
  box.write('~/.gitconfig', '[user]\nname = dev\nemail = dev@example.com\n[init]\ndefaultBranch = main\n');
  const git = (cwd: string, ...args: string[]) => execFileSync('git', args, { cwd, env: box.env, stdio: 'ignore' });
  git(remote, 'init', '--bare');
  for (const line of ['init', 'add .', 'commit -m Start', `remote add origin ${remote}`, 'push -u origin HEAD']) {
    git(box.project, ...line.split(' '));
  }
}

export async function run(): Promise<Figure[]> {
  const box = new Workstation(await ScriptedModel.start(), FILES);
  const phone = await FakeTelegram.start();
  try {
    furnish(box);
    chmodSync(box.write('~/.afk/config.json', phone.config), 0o600);
    for (const command of ['install', 'on']) await box.afk([command]);
    box.model.script = nightOf(box);
    box.open(['Fix issue 212 and ship it']);
    const summary = await phone.message('Waiting for you', 15 * MINUTE);
    await phone.card('wait for you');
    const night = await audit(box);
    const messages = phone.calls.filter(({ method }) => method === 'sendMessage');
    if (process.env.AFK_SHOW_CARDS) {
      for (const { text, buttons } of phone.messages)
        print(text, buttons.map((each) => `[${each.text}]`).join(' '), '');
    }

    phone.tap(summary, summary.buttons.find(({ text }) => text.startsWith('Approve all'))?.text ?? '');
    await phone.card('All of it is done.', 5 * MINUTE);
    const granted = (await audit(box)).filter(({ answer }) => answer?.how === 'granted');
    const blocked = night.reduce((sum, { answer }) => sum + (answer?.waitedMs ?? 0), 0);
    const parked = night.filter(({ answer }) => answer?.how === 'parked');
    const loud = messages.filter(({ params }) => !params.disable_notification);
    return [
      { name: 'calls in the night; parked', value: `${night.length}; ${parked.length}` },
      { name: 'time blocked', value: `${(blocked / 1000).toFixed(1)} s`, goal: '5 minutes' },
      { name: 'messages; with a sound', value: `${messages.length}; ${loud.length}` },
      { name: 'calls that ran after one tap in the morning', value: `${granted.length} of ${QUESTIONS.length}` },
    ];
  } finally {
    await box.remove();
    await phone.stop();
  }
}
