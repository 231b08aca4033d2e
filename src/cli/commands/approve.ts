import { Command, Option } from 'commander';
import type { Answer, Request } from '../../approval/request.ts';
import type { LearningScope } from '../../policy/learn/offer.ts';
import { homeFolder } from '../../state/files.ts';
import { plural, visible } from '../../text/visible.ts';
import { UserError } from '../../user-error.ts';
import { examples, print } from '../output.ts';
import { answerWaiting } from '../waiting-requests.ts';

interface Options {
  all?: LearningScope | true;
  answer?: string[];
}

function approvalOf(request: Request, { all, answer = [] }: Options): Answer {
  const wanted = request.kind === 'question' ? request.questions.length : Number(request.kind === 'follow-up');
  if (answer.length !== wanted) {
    throw new UserError(
      `this ${request.kind} takes ${plural(wanted, 'answer')}`,
      `pass --answer ${plural(wanted, 'time')}`,
    );
  }
  if (request.kind === 'follow-up') return { kind: 'instruction', text: answer.join() };
  if (request.kind === 'question') return { kind: 'choices', chosen: answer.map((text) => ({ picked: [], text })) };
  if (all !== true) return all ? { kind: 'allow-all', scope: all } : { kind: 'approve' };
  const hasPattern = request.kind === 'call' && 'rules' in request.learning && request.learning.rules.pattern;
  return { kind: 'allow-all', scope: hasPattern ? 'pattern' : 'exact' };
}

export function command(): Command {
  return new Command('approve')
    .description('allow a waiting request')
    .argument('<id>', 'as `afk pending` shows it')
    .addOption(
      new Option('--all [scope]', 'also save a rule that allows such calls: a pattern, if there is one')
        .choices(['exact', 'pattern', 'session'])
        .conflicts('answer'),
    )
    .option('--answer <text>', 'for a question, once for each; or the next instruction', (text, all: string[] = []) => [
      ...all,
      text,
    ])
    .addHelpText(
      'after',
      examples('afk approve k7m2qx', 'afk approve k7m2qx --all session', 'afk approve k7m2qx --answer SQLite'),
    )
    .action(async (id: string, options: Options) => {
      const { request, learned } = await answerWaiting(homeFolder(), id, (request) => approvalOf(request, options));
      print(`${options.answer ? 'Answered' : 'Approved'} ${request.id}.`);
      if (learned)
        print(
          `Saved this rule${options.all === 'session' ? ' until the session ends' : ''}:`,
          visible(learned.trimEnd()),
        );
    });
}
