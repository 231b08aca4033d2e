import { Command } from 'commander';
import { homeFolder } from '../../state/files.ts';
import { examples, print } from '../output.ts';
import { answerWaiting } from '../waiting-requests.ts';

export function command(): Command {
  return new Command('deny')
    .description('refuse a waiting request')
    .argument('<id>', 'as `afk pending` shows it')
    .argument('[guidance...]', 'what Claude should do instead')
    .addHelpText('after', examples('afk deny k7m2qx', "afk deny k7m2qx 'use pnpm'"))
    .action(async (id: string, words: string[]) => {
      const { request } = await answerWaiting(homeFolder(), id, ({ kind }) =>
        kind === 'follow-up' ? { kind: 'hand-back' } : { kind: 'deny', guidance: words.join(' ') || undefined },
      );
      print(`Denied ${request.id}.`);
    });
}
