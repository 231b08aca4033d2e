import { userInfo } from 'node:os';
import { Command, Option } from 'commander';
import { howToResume } from '../../approval/card/wording.ts';
import { summaryOf } from '../../approval/outcome.ts';
import type { Answer, Request } from '../../approval/request.ts';
import { daemonHasRequests, looksLikeRequestId } from '../../approval/store.ts';
import { cardLines } from '../../channels/terminal/card-lines.ts';
import { callDaemon } from '../../daemon/client.ts';
import type { LearningScope } from '../../policy/learn/offer.ts';
import { homeFolder } from '../../state/files.ts';
import { isLive } from '../../state/sessions.ts';
import { plural, visible } from '../../text/visible.ts';
import { isUserError, UserError } from '../../user-error.ts';
import { examples, paint, print, printJson } from '../output.ts';

/** Oldest first. */
async function waitingRequests(home: string): Promise<Request[]> {
  return (await callDaemon(home, { op: 'pending' }, { start: daemonHasRequests(home) })) ?? [];
}

function userName(): string {
  try {
    return userInfo().username;
  } catch {
    // A container may run as an id that has no name.
    return 'the terminal';
  }
}

/** Answers a waiting request with what `choose` makes of it. Returns the request, and the rule if one was saved. */
async function answerWaiting(
  home: string,
  typedId: string,
  choose: (request: Request) => Answer,
): Promise<{ request: Request; learned?: string }> {
  const id = typedId.toLowerCase();
  const request = (await waitingRequests(home)).find((each) => each.id === id);
  // If the request no longer waits, the daemon replies to any answer with how it ended. A hand-back is the harmless one.
  const answer: Answer = request ? choose(request) : { kind: 'hand-back' };
  const result = await callDaemon(home, { op: 'answer', id, answer, name: userName() }, { start: false });
  if (result?.status === 'refused') throw new UserError(result.why, undefined, 1);
  if (result?.status === 'ended')
    throw new UserError(`request \`${id}\` is over: ${summaryOf(result.outcome)}`, undefined, 1);
  if (result?.status === 'accepted' && request) return { request, learned: result.learned };
  throw new UserError(`no request has the id \`${typedId}\``, '`afk pending` lists the waiting ones');
}

/** Tries every id, even after one has failed, and then throws the failures as one error. */
async function answerEach(ids: string[], answer: (id: string) => Promise<void>): Promise<void> {
  const failures: UserError[] = [];
  for (const id of new Set(ids)) {
    await answer(id).catch((error) => {
      if (!isUserError(error)) throw error;
      failures.push(error);
    });
  }
  const [first] = failures;
  if (first) throw new UserError(failures.map(({ message }) => message).join('; '), first.help, first.exitCode);
}

/** The line that tells how a late answer reaches a session that is no longer there to be woken. */
function lateLines({ parkedAt, origin }: Request): string[] {
  return parkedAt !== undefined && !isLive(origin.home, origin.sessionId) ? [howToResume(origin)] : [];
}

function forAllLines(requests: Request[]): string[] {
  const ids = requests.flatMap(({ id, kind }) => (kind === 'call' || kind === 'plan' ? id : []));
  return ids.length > 1 ? ['', `To answer them all: afk approve ${ids.join(' ')}`] : [];
}

export function pendingCommand(): Command {
  return new Command('pending')
    .description('list the requests that wait for an answer')
    .option('--json', 'print JSON')
    .addHelpText('after', examples('afk pending'))
    .action(async ({ json }: { json?: true }) => {
      const requests = await waitingRequests(homeFolder());
      if (json) printJson(requests);
      else if (requests.length === 0) print('Nothing is waiting.');
      else
        print(requests.map((request) => cardLines(request, paint).join('\n')).join('\n\n'), ...forAllLines(requests));
    });
}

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

export function approveCommand(): Command {
  return new Command('approve')
    .description('allow waiting requests')
    .argument('<ids...>', 'as `afk pending` shows them')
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
      examples('afk approve k7m2qx b4x9cd', 'afk approve k7m2qx --all session', 'afk approve k7m2qx --answer SQLite'),
    )
    .action((ids: string[], options: Options) =>
      answerEach(ids, async (id) => {
        const { request, learned } = await answerWaiting(homeFolder(), id, (request) => approvalOf(request, options));
        print(`${options.answer ? 'Answered' : 'Approved'} ${request.id}.`, ...lateLines(request));
        if (learned)
          print(
            `Saved this rule${options.all === 'session' ? ' until the session ends' : ''}:`,
            visible(learned.trimEnd()),
          );
      }),
    );
}

export function denyCommand(): Command {
  return new Command('deny')
    .description('refuse waiting requests')
    .argument('<id>', 'as `afk pending` shows it')
    .argument('[more...]', 'further ids, and then what the agent should do instead')
    .addHelpText('after', examples('afk deny k7m2qx b4x9cd', "afk deny k7m2qx 'use pnpm'"))
    .action((first: string, more: string[]) => {
      const firstWord = more.findIndex((word) => !looksLikeRequestId(word));
      const idCount = firstWord < 0 ? more.length : firstWord;
      const guidance = more.slice(idCount).join(' ') || undefined;
      return answerEach([first, ...more.slice(0, idCount)], async (id) => {
        const { request } = await answerWaiting(homeFolder(), id, ({ kind }) =>
          kind === 'follow-up' ? { kind: 'hand-back' } : { kind: 'deny', guidance },
        );
        print(`Denied ${request.id}.`, ...lateLines(request));
      });
    });
}
