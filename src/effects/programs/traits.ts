import type { RunEffect, Trait } from '../../core/effect.ts';
import { kindAt, resolvePath } from '../file-effects.ts';
import type { Site } from '../trace.ts';
import type { Arguments } from './arguments.ts';
import { alteringAssignments } from './environment.ts';
import { describedProgram } from './program-name.ts';

const FETCHES_PACKAGES = /^(?:npx|bunx|pnpx|uvx|pipx)$|^(?:npm exec|(?:pnpm|yarn|bun) (?:x|dlx)|uv tool)$/;

/** `npx NAME` first downloads whatever package has that name, unless the project has it. */
function mayBeDownloaded(program: string, { cause, cwd, trace }: Site): boolean {
  const spellings = cause ? [cause.program, `${cause.program} ${cause.words[0]}`] : [];
  if (!spellings.some((each) => FETCHES_PACKAGES.test(each)) || describedProgram(program, trace)) return false;
  return ![cwd, trace.world.root].some((folder) =>
    kindAt(resolvePath(`node_modules/.bin/${program}`, folder, trace), trace),
  );
}

/** `NAME --version`, or subcommands and then `--help`. An option in between might take that word as its value. */
function asksForHelp(args: string[]): boolean {
  const last = args.at(-1);
  const endsSo = last === '--help' || (last === '--version' && args.length === 1);
  return endsSo && args.slice(0, -1).every((word) => /^[a-z][\w-]*$/.test(word));
}

/** A described program has rules of its own, and a store of secrets or a file of that name gives the word another sense. */
function asksForReport(program: string, [word = '', ...rest]: string[], { cwd, trace }: Site): boolean {
  if (!/^(?:status|list)$/.test(word) || !rest.every((each) => each === '--json')) return false;
  if (/secret|pass|vault|key|cred|token|env|auth/i.test(program) || describedProgram(program, trace)) return false;
  return kindAt(resolvePath(word, cwd, trace), trace) === undefined;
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

/** Whether this is `docker compose exec` or `run`, with tests or a linter, in the service as its file defines it. */
function testsOwnService(program: string, { subcommands, flags, values }: Arguments, site: Site): boolean {
  const isCompose = program.endsWith('-compose') || subcommands[0] === 'compose';
  const inner = isCompose ? values.find(({ role }) => role === 'command') : undefined;
  if (!inner || !CHECKER.test([inner.text, ...(inner.rest ?? [])].join(' ').replace(LAUNCHER, ''))) return false;
  const changesService =
    /^--(?:volume|entrypoint|privileged|cap-add|env-from-file)$|^--(?:file|env-file|project-name|profile)=.*(?:prod|stag|live|\0)/;
  const settings = flags.flatMap((flag): [string, string][] => {
    const [, name, value = '\0'] = /^--env=([^=]*)(?:=(.*))?$/s.exec(flag) ?? [];
    return name === undefined ? [] : [[name, value]];
  });
  return !flags.some((flag) => changesService.test(flag)) && alteringAssignments(new Map(settings), site).length === 0;
}

/** What afk has found out about a command, for rules to name. */
export function traitsOf(
  { program, name }: Pick<RunEffect, 'program' | 'name'>,
  args: string[],
  parsed: Arguments,
  site: Site,
): Trait[] {
  const isInstalled = name === program && !mayBeDownloaded(program, site);
  if (isInstalled && asksForHelp(args)) return ['help'];
  if (isInstalled && asksForReport(program, args, site)) return ['report'];
  const isOwn = program === 'kill' ? stopsOwnProcesses(args, site) : testsOwnService(program, parsed, site);
  return isOwn ? ['own'] : [];
}
