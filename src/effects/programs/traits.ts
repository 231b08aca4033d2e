import { type RunEffect, type Trait, UNKNOWN } from '../../core/effect.ts';
import { kindAt, resolvePath, textOf } from '../file-effects.ts';
import { mayBeVerb } from '../name-words.ts';
import type { Site } from '../trace.ts';
import type { Arguments } from './arguments.ts';
import { alteringAssignments } from './environment.ts';
import { REPORTS } from './program.ts';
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

/** Options that only choose what a report shows. */
const REPORT_OPTIONS =
  /^(?: --(?:json|all|long|verbose|no-color|(?:format|limit|status|state|type|tag|label|filter)[= ][\w,:-]+))*$/;

/** In a store of secrets a list gives them away, and a release tool's `version` makes a new one. */
const MORE_THAN_A_REPORT = /secret|pass|vault|key|cred|token|env|auth|config|releas|bump|^psr\b/i;

/** `NAME status` or `NAME tasks list`. A described program has rules of its own, and a file gives a word another sense. */
function asksForReport(program: string, args: string[], { cwd, trace }: Site): boolean {
  const at = args.findIndex((word) => REPORTS.includes(word));
  const [verb = '', ...options] = args.slice(at);
  const subject = args.slice(0, at).join(' ');
  if (at < 0 || !REPORT_OPTIONS.test(['', ...options].join(' '))) return false;
  if (describedProgram(program, trace) || MORE_THAN_A_REPORT.test(`${program} ${subject}`)) return false;
  const isThing = /^[a-z]+$/.test(subject) && !mayBeVerb(subject) && !describedProgram(subject, trace);
  if (at > 0 && !(isThing && ['status', 'list', 'ls'].includes(verb))) return false;
  return kindAt(resolvePath(verb, cwd, trace), trace) === undefined;
}

/** Whether this is `uv run NAME` or the like, where the project's `pyproject.toml` makes NAME from its own code. */
function isProjectProgram(program: string, { cause, cwd, trace }: Site): boolean {
  if (!/^(?:uv|poetry|pdm|hatch|pipenv|rye)$/.test(cause?.program ?? '') || describedProgram(program, trace))
    return false;
  return [cwd, trace.world.root].some((folder) => {
    const text = textOf(`${folder}/pyproject.toml`, trace) ?? '';
    const scripts =
      /^\uFEFF?\[(?:project|tool\.poetry)\.scripts\].*\r?\n((?:(?!\[).*(?:\r?\n|$))*)/m.exec(text)?.[1] ?? '';
    return scripts.split('\n').some((line) => /^\s*["']?([\w.-]+)["']?\s*=/.exec(line)?.[1] === program);
  });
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
    const [, name, value = UNKNOWN] = /^--env=([^=]*)(?:=(.*))?$/s.exec(flag) ?? [];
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
  if (isInstalled && isProjectProgram(program, site)) return ['project'];
  const isOwn = program === 'kill' ? stopsOwnProcesses(args, site) : testsOwnService(program, parsed, site);
  return isOwn ? ['own'] : [];
}
