import { type RunEffect, UNKNOWN } from '../../core/effect.ts';
import { ANYWHERE_BELOW, type Host, type Input, type SimpleCommand } from '../bash/host.ts';
import { LIMITS, nested } from '../bash/limits.ts';
import { newScope } from '../bash/scope.ts';
import { walkShell } from '../bash/walk.ts';
import { PLAIN_CODE, recordInlineCode } from '../code/inline-code.ts';
import { diskOf, recordFile, resolvePath } from '../file-effects.ts';
import { tasksOf } from '../tasks/task-names.ts';
import { type Origin, record, recordHiddenCode, recordImplied, recordOpaque } from '../trace.ts';
import { type Arguments, readArguments } from './arguments.ts';
import { alteringAssignments, isHarmlessSetting } from './environment.ts';
import { readFind } from './find.ts';
import { impliedGitCommand } from './git.ts';
import { type Invocation, type Launcher, recordInnerCommands } from './inner-commands.ts';
import { knownOutput } from './known-output.ts';
import { recordPathArguments } from './path-arguments.ts';
import { describedProgram, nameProgram } from './program-name.ts';

const PRINTS_ITS_WORDS = new Set(['echo', 'printf', 'print']);
const THIS_MACHINE = /^(?:localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1\])$/;

const launcher: Launcher = { command: recordCommand, shell: recordShell };

export function recordShell(
  source: string,
  { environment, input, args }: { environment: ReadonlyMap<string, string>; input?: Input; args?: string[] },
  origin: Origin,
): void {
  const { trace, cause, altered } = origin;
  const host: Host = {
    disk: diskOf(trace),
    budget: trace.budget,
    home: trace.world.home,
    run: (command) => recordSimpleCommand(command, { trace, part: command.source, cwd: command.cwd, cause, altered }),
    opaque: (part, reason) => recordOpaque(reason, { ...origin, part }),
    redirect({ source: part, kind, path, cwd, text = UNKNOWN, appends }) {
      const file = resolvePath(path, cwd, trace);
      const kept = appends ? (trace.written.get(file) ?? `${UNKNOWN}\n`) : '';
      recordFile(kind, path, false, { trace, part, cwd, cause: undefined, altered });
      if (kind === 'write') trace.written.set(file, kept.length > LIMITS.length.most ? UNKNOWN : kept + text);
    },
  };
  walkShell(source, newScope(origin.cwd, environment, args), host, input);
}

function recordSimpleCommand(command: SimpleCommand, origin: Origin): string {
  const { effects } = origin.trace;
  const before = effects.length;
  const output = recordCommand(command, origin);
  if (command.inherited.length === 0) return output;
  const shows = PRINTS_ITS_WORDS.has(command.words[0] ?? '') || command.input?.from === 'heredoc';
  const sends = effects.slice(before).some((effect) => effect.kind === 'fetch' && !THIS_MACHINE.test(effect.host));
  if (shows || sends) for (const name of command.inherited) recordImplied(['printenv', name], origin);
  return output;
}

/** Returns what the command prints, as far as that is known. */
function recordCommand(invocation: Invocation, origin: Origin): string {
  const [word = ''] = invocation.words;
  if (word.slice(word.lastIndexOf('/') + 1).includes(UNKNOWN) || word.includes(ANYWHERE_BELOW)) {
    recordHiddenCode('the name of the program is only known at run time', origin);
    return UNKNOWN;
  }
  return nested(origin.trace.budget, () => recordRun(invocation, withEnvironment(invocation, origin)));
}

function withEnvironment({ environment, words }: Invocation, origin: Origin): Origin {
  if (environment.size === 0 || origin.altered) return origin;
  const assignments = alteringAssignments(
    environment,
    origin.trace.world.worktreeOf?.(origin.cwd) ?? origin.trace.world.root,
  );
  if (assignments.length === 0) return origin;
  const cause = recordImplied(['env', ...assignments, ...words], origin, true);
  return { ...origin, cause, altered: `\`${assignments[0]?.split('=', 1)[0]}=\` changes what runs` };
}

function recordRun(invocation: Invocation, outer: Origin): string {
  const { trace } = outer;
  const [word = '', ...args] = invocation.words;
  const { program, name, path } = nameProgram(word, outer);
  const described = describedProgram(program, trace);
  const description = described ?? {};
  const parsed =
    description.style === 'find'
      ? readFind(args)
      : readArguments(description, args, (tool) => describedProgram(tool, trace) !== undefined);
  const { words, operands, unknownFlags } = parsed;
  const flags = parsed.flags.filter((flag) => !flag.startsWith(PLAIN_CODE));
  const altered = outer.altered ?? alteration(parsed, name);
  const effect = record<RunEffect>(
    { kind: 'run', program, name, args, words, operands, flags, unknownFlags, wrapper: false },
    [name, outer.cwd, invocation.input?.text, ...args].join('\u0001'),
    altered === outer.altered ? outer : { ...outer, altered },
  );
  if (invocation.script) effect.interpreted = true;
  const origin = { trace, part: outer.part, cwd: workingFolder(parsed, outer), cause: effect, altered };
  if (altered !== outer.altered) recordImplied(['eval', program], origin);
  recordPathArguments(parsed, invocation, effect, origin, outer.cwd);
  const ranCode = recordInlineCode(parsed, invocation, effect, origin);
  const inner = recordInnerCommands(parsed, invocation, path, origin, launcher);
  const wraps = inner.output !== undefined && parsed.usage.wrapper === true && name === program && !ranCode;
  effect.wrapper = wraps || inner.seen;
  for (const task of tasksOf(effect, described && parsed, origin)) recordImplied(['run-task', ...task], origin);
  const implied = program === 'git' ? impliedGitCommand(parsed, origin) : undefined;
  if (implied) recordImplied(implied, origin, true);
  if (wraps) return inner.output ?? UNKNOWN;
  return name === program && !altered ? knownOutput(effect, parsed, invocation.input, origin) : UNKNOWN;
}

function alteration({ values }: Arguments, name: string): string | undefined {
  const found = values.find(({ role, text }) => role === 'alter' || (role === 'setting' && !isHarmlessSetting(text)));
  return found && `\`${found.text.replaceAll(UNKNOWN, '…')}\` changes what \`${name}\` runs`;
}

function workingFolder({ values }: Arguments, { cwd, trace }: Origin): string {
  return values.reduce(
    (folder, { role, text }) => (role === 'folder' ? resolvePath(text, folder, trace) : folder),
    cwd,
  );
}
