import { type Effect, type RunEffect, type Trait, UNKNOWN } from '../../core/effect.ts';
import { wordSet } from '../../text/word-set.ts';
import { kindAt, kindOf, textOf } from '../file-effects.ts';
import { spaced, surelyChanges } from '../name-words.ts';
import type { Site } from '../trace.ts';
import { pathInProject } from '../world.ts';
import type { Arguments } from './arguments.ts';
import { alteringAssignments } from './environment.ts';
import { REPORTS } from './program.ts';
import { describedProgram } from './program-name.ts';

const FETCHES_PACKAGES = /^(?:npx|bunx|pnpx|uvx|pipx)$|^(?:npm exec|(?:pnpm|yarn|bun) (?:x|dlx)|uv tool)$/;

/** `npx NAME` first downloads whatever package has that name, unless the project has it. */
function mayBeDownloaded(program: string, { cause, cwd, trace }: Site): boolean {
  const spellings = cause ? [cause.program, `${cause.program} ${cause.words[0]}`] : [];
  if (!spellings.some((each) => FETCHES_PACKAGES.test(each)) || describedProgram(program, trace)) return false;
  return ![cwd, trace.world.root].some((folder) => kindOf(`node_modules/.bin/${program}`, { cwd: folder, trace }));
}

/** `NAME --version`, or subcommands and then `--help`. An option in between might take that word as its value. */
function asksForHelp(args: string[]): boolean {
  const last = args.at(-1);
  const endsSo = last === '--help' || (last === '--version' && args.length === 1);
  return endsSo && args.slice(0, -1).every((word) => /^[a-z][\w-]*$/.test(word));
}

/** Options that only choose what a report shows. */
const REPORT_OPTIONS =
  /^(?: --(?:json|all|long|verbose|no-color|(?:format|limit|status|state|type|tag|label|filter)[= ][\w,:-]+))*$/;

/** In a store of secrets a list gives them away, and a release tool's `version` makes a new one. */
const MORE_THAN_A_REPORT =
  /secret|pass|vault|key|cred|token|env|auth|config|otp|2fa|wallet|cookie|clip|releas|bump|version|^(?:psr|auto|beachball|craft|knope|r?bw|pw|sops)$/i;

/** These take any word as what to act on: a database, a package, a message or a prompt. A script may ignore it. */
const ACTS_ON_ITS_WORD =
  /deploy|publish|migrat|install|upgrade|destroy|nuke|wipe|reset|clean|backup|restore|rollback|provision|seed|sync|push|send|post|notify|mail|prod|agent|gpt|^(?:create|drop|mk|rm|del|add|kill|cpan|start|stop|restart)|(?:say|ssh|rsh)$|^(?:yay|paru|pikaur|trizen|tweet|toot|sms|wall|write|lpr?|amp|q|qwen|goose|droid|crush|mods|pi|kimi|auggie|cline)$/i;

/** What a list may be of. Lists of variables, aliases, connections and the like hold secrets. */
const LISTED = wordSet(
  'task issue ticket story epic milestone sprint board plan spec change job run build test check workflow pipeline dag',
  'project workspace package module plugin extension template theme model dataset tool skill rule command formula',
  'service server daemon process queue worker node topic device target toolchain runtime sdk platform image container',
  'branch tag file page route schema table migration cache index feature component app label gate mol swarm db',
);

function isListed(word: string): boolean {
  return [word, word.replace(/s$/, ''), word.replace(/es$/, ''), word.replace(/ies$/, 'y')].some((each) =>
    LISTED.has(each),
  );
}

/** `NAME status` or `NAME tasks list`. A described program has rules of its own, and a file gives a word another sense. */
function asksForReport(program: string, args: string[], site: Site): boolean {
  const at = args.findIndex((word) => REPORTS.includes(word));
  const [verb = '', ...options] = args.slice(at);
  const subject = args.slice(0, at).join(' ');
  if (at < 0 || !REPORT_OPTIONS.test(['', ...options].join(' '))) return false;
  if (describedProgram(program, site.trace) || MORE_THAN_A_REPORT.test(program)) return false;
  if (ACTS_ON_ITS_WORD.test(program) || spaced(program).split(' ').some(surelyChanges)) return false;
  // In the singular, `run` and `build` are verbs, and `node` is a program that a wrapper may start.
  const isThing =
    isListed(subject) &&
    !/^(?:run|build|test|check|tag|label|index|change|plan)$/.test(subject) &&
    !describedProgram(subject, site.trace);
  if (at > 0 && !(isThing && ['status', 'list', 'ls'].includes(verb))) return false;
  return kindOf(verb, site) === undefined;
}

/** The programs that each manifest makes from the project's own code. */
const PROGRAMS_IN: Record<string, (text: string) => string[]> = {
  'pyproject.toml': (text) =>
    /^\uFEFF?\[(?:project|tool\.poetry)\.scripts\].*\r?\n((?:(?!\[).*(?:\r?\n|$))*)/m
      .exec(text)?.[1]
      ?.match(/(?<=^\s*["']?)[\w.-]+(?=["']?\s*=)/gm) ?? [],
  'package.json': (text) => /"bin"\s*:\s*\{([^}]*)/.exec(text)?.[1]?.match(/(?<=")[\w.-]+(?="\s*:)/g) ?? [],
  'Cargo.toml': (text) =>
    [...text.matchAll(/^\uFEFF?\[\[bin\]\]\s*name\s*=\s*"([\w.-]+)"/gm)].map(([, name = '']) => name),
};

/** Whether a manifest of the project declares this program, and it is the project's copy that starts. */
function isProjectProgram(program: string, path: string | undefined, { cause, cwd, trace }: Site): boolean {
  const { world } = trace;
  if (describedProgram(program, trace)) return false;
  const declares = (read: (file: string) => string | undefined): boolean =>
    [cwd, world.root].some((folder) =>
      Object.entries(PROGRAMS_IN).some(([name, programsIn]) =>
        programsIn(read(`${folder}/${name}`) ?? '').includes(program),
      ),
    );
  if (path !== undefined) return pathInProject(path, world) !== undefined && declares((file) => textOf(file, trace));
  if (/^(?:uv|poetry|pdm|hatch|pipenv|rye)$/.test(cause?.program ?? '')) {
    return declares((file) => (file.endsWith('/pyproject.toml') ? textOf(file, trace) : undefined));
  }
  // A bare name may be any program on this machine, so a new line in a manifest does not vouch for it.
  return world.root.endsWith(`/${program}`) && declares((file) => world.files.committed?.(world.files.realPath(file)));
}

/** Whether `kill` is given only jobs of this shell and processes that the session started. */
function stopsOwnProcesses(args: string[], { trace, altered }: Site): boolean {
  const signalWords = /^-[sn]$/.test(args[0] ?? '') ? 2 : /^-\w+$/.test(args[0] ?? '') ? 1 : 0;
  const targets = args.slice(signalWords);
  const isOwn = (target: string): boolean =>
    /^%[\d+%-]*$/.test(target) || (/^[1-9]\d*$/.test(target) && trace.world.startedProcess?.(Number(target)) === true);
  return !altered && targets.length > 0 && targets.length <= 16 && targets.every(isOwn);
}

const LAUNCHER =
  /^(?:(?:bundle exec|(?:uv|poetry|pipenv|pdm) run|npx|pnpm exec|python[\d.]* -m|python[\d.]*|php|coverage run -m) )*(?:\S*\/)?/;
const CHECKER =
  /^(?:pytest|unittest|tox|rspec|rubocop|jest|vitest|mocha|phpunit|pest|phpstan|ctest|mypy|ruff|flake8|eslint|tsc)(?: |$)|^(?:npm|pnpm|yarn|bun|go|cargo|mix|make|just|rake|rails|artisan|manage\.py|composer|dotnet|mvnw?|gradlew?)(?: run)? (?:test|lint|check|typecheck|spec|vet|clippy|build)(?::[\w:-]+)?(?: |$)/;

const DATABASE_CLIENT = /^(?:psql|pg_isready|mysql|mariadb|redis-cli)$/;

/** Whether this is `docker compose exec` or `run`, with a checker or a database client, in the service as its file defines it. */
function testsOwnService(program: string, { subcommands, flags, values }: Arguments, site: Site): boolean {
  const isCompose = program.endsWith('-compose') || subcommands[0] === 'compose';
  const inner = isCompose ? values.find(({ role }) => role === 'command') : undefined;
  if (!inner) return false;
  const line = [inner.text, ...(inner.rest ?? [])].join(' ').replace(LAUNCHER, '');
  if (!CHECKER.test(line) && !DATABASE_CLIENT.test(inner.text)) return false;
  const changesService =
    /^--(?:volume|entrypoint|privileged|cap-add|env-from-file)$|^--(?:file|env-file|project-name|profile)=.*(?:prod|stag|live|\0)/;
  const settings = flags.flatMap((flag): [string, string][] => {
    const [, name, value = UNKNOWN] = /^--env=([^=]*)(?:=(.*))?$/s.exec(flag) ?? [];
    return name === undefined ? [] : [[name, value]];
  });
  return !flags.some((flag) => changesService.test(flag)) && alteringAssignments(new Map(settings), site).length === 0;
}

/** Whether this is `git branch -M NAME` in a repository that the same line has made, which has no other branch to lose. */
function namesFirstBranch(args: string[], { cwd, trace }: Site): boolean {
  const before = trace.effects.filter((effect) => effect.kind !== 'tool');
  const isStart = (effect: Effect): boolean =>
    effect.kind === 'run' &&
    effect.program === 'git' &&
    effect.folder === cwd &&
    // After `;`, the command is read once for each way that the last one may have ended.
    (/^(?:init|add|commit|status)$/.test(effect.args[0] ?? '') || effect.args.join() === args.join());
  const [first] = before;
  return (
    args.length === 3 &&
    args.slice(0, 2).join(' ') === 'branch -M' &&
    first?.kind === 'run' &&
    first.args.join(' ') === 'init' &&
    before.every((effect) => effect.kind === 'read' || isStart(effect)) &&
    kindAt(`${cwd}/.git`, trace) === undefined
  );
}

/** What afk has found out about a command, for rules to name. */
export function traitsOf(
  { program, name, path }: Pick<RunEffect, 'program' | 'name'> & { path?: string },
  args: string[],
  parsed: Arguments,
  site: Site,
): Trait[] {
  const isInstalled = name === program && !mayBeDownloaded(program, site);
  if (isInstalled && asksForHelp(args)) return ['help'];
  if (isInstalled && asksForReport(program, args, site)) return ['report'];
  if (isInstalled && isProjectProgram(program, path, site)) return ['project'];
  if (program === 'git') return namesFirstBranch(args, site) ? ['own'] : [];
  const isOwn = program === 'kill' ? stopsOwnProcesses(args, site) : testsOwnService(program, parsed, site);
  return isOwn ? ['own'] : [];
}
