import { readFileSync } from 'node:fs';
import { paint, paintVerdict, print } from '../src/cli/output.ts';
import { askInstalledHook } from '../test/support/installed-hook.ts';
import { Sandbox, until } from '../test/support/sandbox.ts';

const box = new Sandbox({ 'afk.policy.yaml': readFileSync('examples/solo/afk.policy.yaml', 'utf8') });
const heading = (text: string): void => print('', paint('bold', `# ${text}`));

async function afk(...args: string[]): Promise<string> {
  const { code, stdout, stderr } = await box.afk(args);
  if (code !== 0) throw new Error(`afk ${args.join(' ')} exited ${code}: ${stderr}`);
  return stdout.replaceAll(box.home, '~').trimEnd();
}

async function show(...args: string[]): Promise<void> {
  print(`$ afk ${args.join(' ')}`, await afk(...args));
}

/** Hands a command to the hook as Claude Code would. The command itself is never run. */
async function claudeAsks(command: string): Promise<string> {
  const { decision, reason } = await askInstalledHook(box, 'Bash', { command });
  return `${paintVerdict(decision, decision.padEnd(5))}  ${command}\n       ${paint('dim', reason.split('\n')[0])}`;
}

async function claudeMakes(command: string, expected: string): Promise<void> {
  const line = await claudeAsks(command);
  print(line);
  if (!line.includes(`${expected.padEnd(5)}`)) throw new Error(`expected ${expected}`);
}

try {
  print('examples/solo/afk.policy.yaml, the real hook and the real daemon, in a temporary HOME. No command is run.');
  await afk('install', '--scope', 'user');
  await afk('trust', '--yes');
  await afk('on');

  heading('The policy decides');
  await claudeMakes('npm test 2>&1 | tail -20', 'allow');
  await claudeMakes('git add -A && git commit -m "Add the cart"', 'allow');
  await claudeMakes('git push origin feature/cart', 'allow');
  await claudeMakes('cd api && git push -f', 'deny');
  await claudeMakes('rm -rf ~', 'deny');

  heading('What no rule covers waits for you, on the phone or here');
  const waiting = claudeAsks('shopctl seed --small');
  const { id } = await until(async () => JSON.parse(await afk('pending', '--json'))[0]);
  await show('pending');
  await show('approve', id, '--all', 'pattern');
  print(await waiting);

  heading('The next such call needs nobody');
  await claudeMakes('shopctl seed --large', 'allow');

  heading('Every verdict is on record');
  await show('log');
} finally {
  await box.remove();
}
