import { cancel, confirm, intro, isCancel, log, note, outro, password } from '@clack/prompts';
import { isUserError } from '../../user-error.ts';
import { type Guide, type SetupOptions, setUp } from './steps.ts';

const BOTFATHER = `1. Open https://t.me/BotFather in Telegram.
2. Send /newbot and choose a name.
3. Copy the token that it gives you.

Each machine needs a bot of its own.`;

async function answerTo<Value>(prompt: Promise<Value>): Promise<Exclude<Value, symbol>> {
  const answer = await prompt;
  if (!isCancel(answer)) return answer as Exclude<Value, symbol>;
  cancel('Set-up was cancelled.');
  process.exit(1);
}

const prompts: Guide = {
  async credential(found, check) {
    const untried = [...found];
    for (let isExplained = false; ; ) {
      let credential = untried.shift();
      if (credential) {
        const source = credential.variable ? `the token in ${credential.variable}` : 'the saved token';
        if (!(await prompts.confirm(`Use ${source}?`, true))) continue;
      } else {
        if (!isExplained) note(BOTFATHER, 'Make a bot');
        isExplained = true;
        credential = { token: await answerTo(password({ message: 'Paste the token' })) };
      }
      try {
        return await check(credential);
      } catch (error) {
        if (!isUserError(error)) throw error;
        log.error([error.message, error.help].filter(Boolean).join('\n'));
      }
    }
  },
  confirm: (message, initialValue) => answerTo(confirm({ message, initialValue })),
  tell: (...lines) => log.step(lines.join('\n')),
};

export async function runWizard(home: string, options: SetupOptions): Promise<void> {
  intro('afk setup');
  await setUp(home, options, prompts);
  outro('Run `afk on` when you leave your desk.');
}
