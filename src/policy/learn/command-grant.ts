import { type Effect, type RunEffect, UNKNOWN } from '../../core/effect.ts';
import { isFileEffect } from '../../decide/match/effect.ts';
import { lastSegment } from '../../effects/paths.ts';
import { readArguments } from '../../effects/programs/arguments.ts';
import type { Program, ProgramTable, Role } from '../../effects/programs/program.ts';
import { describedProgram } from '../../effects/programs/program-name.ts';
import { literalWord } from '../syntax/patterns/command-pattern.ts';
import type { Grant, Refusal } from './grant.ts';

const STARTS_CODE: Role[] = ['command', 'package', 'module', 'script', 'program', 'shell', 'shell-words'];
const IS_CODE: Role[] = ['python', 'javascript', 'perl', 'code', 'code-file'];
const IS_QUERY: Role[] = ['sed', 'awk', 'sql', 'graphql'];
const IS_CHANGED: Role[] = ['write', 'edit', 'delete', 'move', 'destination', 'link'];
const IS_TARGET: Role[] = [...IS_CHANGED, 'url', 'host'];

/** Each further word is one more thing done, in a way that their descriptions do not say. */
const TAKES_TARGETS =
  /^(?:kill|pkill|killall|g?make|just|rake|task|gradlew?|mvnw?|rename|alias|parallel|screen|tmux|n?vim?|emacs|claude)$/;

/** Stands in for the description of an interpreter that has none. */
const INTERPRETER: Program = { operands: ['code', 'text'], stdin: 'code' };
const INTERPRETER_NAME =
  /^(?:python|pypy|node|deno|ruby|irb|perl|php|lua|luajit|julia|R|Rscript|java|groovy|scala|elixir|tclsh|expect|osascript|pwsh|powershell|cmd|t?csh|nu)[\d.]*$/;

/** Stands for any word that a closing `*` would let through. */
const FURTHER = '\u{1}';

interface Reading {
  usage: Program;
  roles: Role[];
}

/** The usage that `args` select, and their roles. If `FURTHER` is among them, only its roles are given. */
function readRoles(program: string, args: readonly string[], teamPrograms: ProgramTable): Reading {
  const { usage, values } = readArguments(
    describedProgram(program, { teamPrograms }) ?? (INTERPRETER_NAME.test(program) ? INTERPRETER : {}),
    args,
    () => false,
  );
  const counts = (text: string): boolean => text !== '-' && (text === FURTHER || !args.includes(FURTHER));
  return { usage, roles: values.flatMap(({ role, text }) => (counts(text) ? role : [])) };
}

/** What the program would make of more words after `args`. It takes two, since the last may have a role of its own. */
function readFurther(program: string, args: readonly string[], teamPrograms: ProgramTable): Reading {
  return readRoles(program, [...args, FURTHER, FURTHER], teamPrograms);
}

/** Whether a word after `args` could be any code at all: `bash *`, `python -c *`, `npx *`, `ssh host *`. */
export function runsAnything(program: string, args: readonly string[], teamPrograms: ProgramTable): boolean {
  const { roles } = readFurther(program, args, teamPrograms);
  return roles.some((role) => STARTS_CODE.includes(role) || IS_CODE.includes(role));
}

/** Whether a word after `args` could be any file to change: `rm *`, `tee *`. */
export function changesAnything(program: string, args: readonly string[], teamPrograms: ProgramTable): boolean {
  return readFurther(program, args, teamPrograms).roles.some((role) => IS_CHANGED.includes(role));
}

/** Whether the command takes its code from standard input, which no pattern sees. */
function runsItsInput(program: string, args: readonly string[], teamPrograms: ProgramTable): boolean {
  const { usage, roles } = readRoles(program, args, teamPrograms);
  const isCode = (role?: Role): boolean => [...STARTS_CODE, ...IS_CODE, ...IS_QUERY].some((each) => each === role);
  return isCode(usage.stdin) && !roles.some(isCode) && !args.some((arg) => /^--(?:version|help)$/.test(arg));
}

/** Whether more words after `args` only vary the same job. An allowed command vouches for the files that it names. */
function takesMoreWords(program: string, args: readonly string[], teamPrograms: ProgramTable): boolean {
  const { usage, roles } = readFurther(program, args, teamPrograms);
  const lacksSubcommand = usage.commands !== undefined && args.length === 0;
  const formRoles = usage.forms?.flatMap((form) => form.operands ?? []) ?? [];
  return (
    !lacksSubcommand &&
    !INTERPRETER_NAME.test(program) &&
    !TAKES_TARGETS.test(program) &&
    usage.style !== 'find' &&
    usage.style !== 'tar' &&
    !runsAnything(program, args, teamPrograms) &&
    !runsItsInput(program, args, teamPrograms) &&
    ![...roles, ...formRoles].some((role) => IS_TARGET.includes(role) || IS_QUERY.includes(role))
  );
}

const MOST_SUBCOMMANDS = 3;

/** The next word says what is run or set, so `npm run "$X"` must not become `npm run *`. */
const CHOOSES_THE_JOB = /^(?:npm|pnpm|yarn|bun|go|mise|hatch|pdm|rye|composer) run(?:-script)?$| config$/;

export function exactCommand({ program, name, args }: RunEffect, programs: ProgramTable): string | Refusal {
  if (program === 'eval' || runsItsInput(program, args, programs)) {
    return { refused: 'a rule for this would allow any code' };
  }
  if (args.some((arg) => arg.includes(UNKNOWN))) return { refused: 'a part of it is only known at run time' };
  return [name, ...args].map(literalWord).join(' ');
}

/** The program and its subcommands, with any arguments: `npm run build *`. Undefined where that would be too much. */
export function openCommand(run: RunEffect, effects: Effect[], programs: ProgramTable): string | undefined {
  const files = effects.flatMap((effect) => (effect.cause === run && isFileEffect(effect) ? effect.path : []));
  const names = new Set(files.map(lastSegment));
  const needsMore = (words: string[]): boolean => CHOOSES_THE_JOB.test([run.program, ...words].join(' '));
  let head: string[] = [];
  for (const operand of run.operands.slice(0, MOST_SUBCOMMANDS)) {
    // After a subcommand, a closing number marks a value that the next call will not repeat: `git tag v1`.
    const isValue = names.has(operand) || (head.length > 0 && /\d$/.test(operand) && !needsMore(head));
    if (isValue || !/^[a-z][\w:-]*$/i.test(operand)) break;
    head = run.words.slice(0, run.words.indexOf(operand, head.length) + 1);
  }
  if (needsMore(head) || head.some((word) => word.includes(UNKNOWN))) return undefined;
  if (!takesMoreWords(run.program, head, programs) || runsAnything(run.program, run.words, programs)) return undefined;
  return `${[run.name, ...head].map(literalWord).join(' ')} *`;
}

/** These only add words to the project's own tracker, and a person can take them back. */
const CONVERSATION = /^gh (?:issue|pr) (?:comment|create)$/;

/** A pattern for a command that a preset asks about, where other arguments do no more harm. It reaches no other repository. */
export function conversationGrant({ program, name, operands }: RunEffect): Grant | undefined {
  const command = [program, ...operands.slice(0, 2)].join(' ');
  if (name !== program || !CONVERSATION.test(command)) return undefined;
  return {
    command: [`${command} *`],
    except: [
      { command: ['gh *'], flags: ['--repo', '-R', '--delete-last'] },
      { command: ['gh * *://* *', 'GH_REPO=* gh *', 'GH_HOST=* gh *'] },
    ],
  };
}
