import { type RunEffect, UNKNOWN } from '../../core/effect.ts';
import { defaultRemote } from '../../effects/git/push.ts';
import { redact } from '../../secrets/redact.ts';
import { plural, shorten } from '../../text/visible.ts';
import { code, runsBefore, runsIn, type Scene } from './scene.ts';

const MOST_COMMANDS = 2;
const MOST_BRANCHES = 3;
const MOST_SUBJECTS = 5;
const LONGEST_SUBJECT = 72;

/** The lines that git prints. Undefined if it fails. */
type Git = (...args: string[]) => string[] | undefined;

/** What a push sends and where, and whether the commits that a command rewrites have been pushed. */
export function gitFacts(scene: Scene): string[] {
  const runs = runsIn(scene.asked).filter(({ program, elsewhere }) => program === 'git' && !elsewhere);
  const telling = runs.filter(
    ({ push, operands }) => push || /^(?:commit|rebase|pull|update-ref|reset)$/.test(operands[0] ?? ''),
  );
  // `git reset --hard REV` is also an implied `git update-ref`.
  const typed = telling.filter((run) => !run.cause || !run.implied || !telling.includes(run.cause));
  return typed.slice(0, MOST_COMMANDS).flatMap((run) => {
    const folder = run.folder ?? run.cause?.folder;
    if (!folder || run.branch?.includes(UNKNOWN)) return [];
    const git: Git = (...args) => scene.world.git?.(folder, args)?.split('\n').filter(Boolean);
    const earlier = runsBefore(run, scene).filter((each) => each.program === 'git' && each !== run.cause);
    const commitsFirst = earlier.some(({ operands }) =>
      /^(?:commit|merge|cherry-pick|revert|rebase|reset|pull|am)$/.test(operands[0] ?? ''),
    );
    // The call may switch to a branch first, or make one at HEAD.
    const head = run.branch && exists(`refs/heads/${run.branch}`, git) ? `refs/heads/${run.branch}` : 'HEAD';
    if (run.operands[0] === 'push') return pushFacts(run, { git, head, commitsFirst });
    return commitsFirst ? [] : rewriteFacts(run, head, git);
  });
}

function exists(revision: string, git: Git): boolean {
  return revision[0] !== '-' && git('rev-parse', '--verify', '--quiet', `${revision}^{commit}`) !== undefined;
}

function count(git: Git, ...revisions: string[]): number {
  return Number(git('rev-list', '--count', ...revisions, '--')?.[0]);
}

function subjects(git: Git, format: string, total: number, revisions: string[]): string[] {
  const lines = git('log', `--max-count=${MOST_SUBJECTS}`, `--format=${format}`, ...revisions, '--') ?? [];
  const shown = lines.map((line) => `• ${shorten(redact(line), LONGEST_SUBJECT)}`);
  return total > lines.length ? [...shown, `• and ${total - lines.length} more`] : shown;
}

/** `github.com/acme/shop`, without a user or a password. */
function addressOf(url: string): string {
  return url
    .replace(/^\w+:\/\//, '')
    .replace(/^[^/]*@/, '')
    .replace(/^([\w.-]{2,}):(?!\d+\/)/, '$1/')
    .replace(/\.git\/?$/, '');
}

interface Pusher {
  git: Git;
  head: string;
  /** The call changes the branch before it pushes. */
  commitsFirst: boolean;
}

function pushFacts(
  { push, operands: [, named, ...refspecs], flags, branch }: RunEffect,
  { git, head, commitsFirst }: Pusher,
): string[] {
  const setting = (key: string): string | undefined => git('config', '--get', key)?.[0];
  const remote = named ?? defaultRemote(branch, setting);
  if (!push || push.dryRun || remote.includes(UNKNOWN)) return [];
  const address = addressOf(setting(`remote.${remote}.pushurl`) ?? setting(`remote.${remote}.url`) ?? remote);
  const forces = flags.some((flag) => /^--(?:force|force-with-lease|mirror)$/.test(flag));
  const targets = push.branches.filter((name) => !name.includes(UNKNOWN));

  const facts = targets.slice(0, MOST_BRANCHES).flatMap((target) => {
    const where = `${code(target)}${push.defaults[0] === target ? ', the default branch,' : ''} at ${code(address)}`;
    const refspec = refspecs
      .map((each) => each.replace(/^\+|refs\/heads\//g, ''))
      .find((each) => each.split(':').at(-1) === target);
    const from = refspec?.split(':')[0] ?? (targets.length > 1 ? target : 'HEAD');
    if (from === '' || (flags.includes('--delete') && !refspecs.some((each) => each[0] === ':')))
      return [`Deletes ${where}.`];
    const isHead = from === 'HEAD' || from === branch;
    const source = isHead ? head : from;
    const theirs = `refs/remotes/${remote}/${target}`;
    const isKnown = exists(theirs, git);
    const range = isKnown ? [`${theirs}..${source}`] : [source, '--not', `--remotes=${remote}`];
    const sent = source[0] === '-' ? Number.NaN : count(git, ...range);
    if (Number.isNaN(sent)) return [`Pushes to ${where}.`];

    const pending = commitsFirst && isHead;
    const what =
      sent === 0 && pending
        ? 'what this call commits'
        : `${plural(sent, 'commit')}${pending ? ', and what this call commits,' : ''}`;
    const lost = isKnown && forces ? count(git, `${source}..${theirs}`) : 0;
    const overwritten =
      lost > 0
        ? [
            `Overwrites ${plural(lost, 'commit')} on ${code(`${remote}/${target}`)}, as last fetched:`,
            ...subjects(git, '%an: %s', lost, [`${source}..${theirs}`]),
          ]
        : [];
    return [
      ...overwritten,
      `Pushes ${what} to ${isKnown ? '' : 'the new branch '}${where}${sent > 0 ? ':' : '.'}`,
      ...subjects(git, '%s', sent, range),
    ];
  });
  if (targets.length > MOST_BRANCHES) facts.push(`And ${targets.length - MOST_BRANCHES} more of its branches.`);
  return facts.length > 0 ? facts : [`Pushes to ${code(address)}.`];
}

/** The commits that a command replaces or takes off the branch. */
function rewrittenBy({ operands: [command, first, second], flags }: RunEffect, head: string): string[] | undefined {
  const has = (pattern: RegExp): boolean => flags.some((flag) => pattern.test(flag));
  if (command === 'commit') return has(/^--amend$/) ? [`${head}^!`] : undefined;
  if (command === 'update-ref') return first === 'HEAD' && second ? [`${second}..${head}`] : undefined;
  if (command === 'reset') return first && !second ? [`${first}..${head}`] : undefined;
  if (command === 'pull')
    return has(/^(?:-r|--rebase)$/) ? [`${second ? `${first}/${second}` : '@{upstream}'}..${head}`] : undefined;
  if (has(/^--(?:abort|skip|continue|quit)$/)) return undefined;
  return has(/^--root$/) ? [first ?? head] : [`${first ?? '@{upstream}'}..${second ?? head}`];
}

function rewriteFacts(run: RunEffect, head: string, git: Git): string[] {
  const range = rewrittenBy(run, head);
  if (!range || range[0]?.startsWith('-')) return [];
  const all = count(git, ...range);
  const pushed = all - count(git, ...range, '--not', '--remotes');
  if (!(all > 0) || Number.isNaN(pushed)) return [];
  if (run.operands[0] === 'commit') {
    const [holder] =
      git('for-each-ref', '--contains', head, '--format=%(refname:lstrip=2)', 'refs/remotes')?.filter(
        (name) => !name.endsWith('/HEAD'),
      ) ?? [];
    const state = pushed > 0 ? `has been pushed${holder ? ` to ${code(holder)}` : ''}` : 'has not been pushed';
    return [`The commit that it amends ${state}:`, ...subjects(git, '%s', 1, range)];
  }
  const verb = /^(?:rebase|pull)$/.test(run.operands[0] ?? '') ? 'Rewrites' : 'Takes back';
  const state =
    pushed === 0 ? 'not pushed yet' : pushed === all ? 'already pushed' : `${pushed} of them already pushed`;
  return [`${verb} ${plural(all, 'commit')}, ${state}:`, ...subjects(git, '%s', all, range)];
}
