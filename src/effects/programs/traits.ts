import type { Trait } from '../../core/effect.ts';
import { kindAt, resolvePath } from '../file-effects.ts';
import type { Site } from '../trace.ts';
import type { Arguments } from './arguments.ts';
import { alteringAssignments } from './environment.ts';
import { describedProgram } from './program-name.ts';

const FETCHES_PACKAGES = /^(?:npx|bunx|pnpx|uvx|pipx)$|^(?:npm exec|(?:pnpm|yarn|bun) (?:x|dlx)|uv tool)$/;

/** `NAME --version`, or subcommands and then `--help`. An option in between might take that word as its value. */
function asksForHelp(program: string, args: string[], { cause, cwd, trace }: Site): boolean {
  const last = args.at(-1);
  if (last !== '--help' && (last !== '--version' || args.length > 1)) return false;
  if (!args.slice(0, -1).every((word) => /^[a-z][\w-]*$/.test(word))) return false;
  // `npx NAME --help` first downloads whatever package has that name.
  const mayDownload =
    cause && [cause.program, `${cause.program} ${cause.words[0]}`].some((each) => FETCHES_PACKAGES.test(each));
  if (!mayDownload || describedProgram(program, trace)) return true;
  return [cwd, trace.world.root].some((folder) =>
    kindAt(resolvePath(`node_modules/.bin/${program}`, folder, trace), trace),
  );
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
  /^(?:pytest|unittest|tox|rspec|rubocop|jest|vitest|mocha|phpunit|pest|phpstan|ctest|mypy|ruff|flake8|eslint|tsc)(?: |$)|^(?:npm|pnpm|yarn|bun|go|cargo|mix|make|just|rake|rails|artisan|manage\.py|composer|dotnet|mvnw?|gradlew?)(?: run)? (?:test|lint|typecheck|spec|vet)(?::[\w:-]+)?(?: |$)/;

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
export function traitsOf(program: string, args: string[], parsed: Arguments, site: Site): Trait[] {
  if (asksForHelp(program, args, site)) return ['help'];
  const isOwn = program === 'kill' ? stopsOwnProcesses(args, site) : testsOwnService(program, parsed, site);
  return isOwn ? ['own'] : [];
}
