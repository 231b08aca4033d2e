import { type RunEffect, UNKNOWN } from '../../core/effect.ts';
import { isReserveSpent, nested, pastLimit } from '../bash/limits.ts';
import {
  ANYWHERE_BELOW,
  type CommandResult,
  type Dialect,
  type ShellListener,
  type SimpleCommand,
} from '../bash/listener.ts';
import { newScope } from '../bash/scope.ts';
import { walkShell } from '../bash/walk.ts';
import { branchAt } from '../branches.ts';
import { containedFiles } from '../code/contained-files.ts';
import { type InlineCode, inlineCodeOf, isLocalCode, recordCode } from '../code/inline-code.ts';
import { contextsAfter, withTargets } from '../context/targets.ts';
import { isThisMachine } from '../fetch-effects.ts';
import { diskOf, recordFile, recordRedirect, resolvePath } from '../file-effects.ts';
import { lastSegment } from '../paths.ts';
import { recordPowerShell } from '../powershell/read-powershell.ts';
import { placesIn, withGivenWords } from '../tasks/origin.ts';
import { safeguardsOff } from '../tasks/safeguards.ts';
import { sqlFiles } from '../tasks/sql-files.ts';
import { tasksOf } from '../tasks/task-names.ts';
import { type Details, record, recordHiddenCode, recordImplied, recordOpaque, type Site } from '../trace.ts';
import { type Arguments, caselessArguments, readArguments } from './arguments.ts';
import { alteringAssignments, isHarmlessSetting } from './environment.ts';
import { readFind } from './find.ts';
import { branchesAfter, impliedGitCommand, recordGitFiles } from './git.ts';
import { innerSite, innerWorkOf } from './inner-commands.ts';
import type { InnerStep, Invocation, ShellText } from './inner-step.ts';
import { knownOutput } from './known-output.ts';
import { editedManifest } from './manifests.ts';
import { recordPathArguments } from './path-arguments.ts';
import { possibleTargets } from './possible-targets.ts';
import { type Program, REPORTS } from './program.ts';
import { describedProgram, nameProgram } from './program-name.ts';
import { traitsOf } from './traits.ts';

type RunDetails = { -readonly [Field in keyof Details<RunEffect>]: RunEffect[Field] };

const PRINTS_ITS_WORDS = new Set(['echo', 'printf', 'print']);

/** Records every command and redirect in a piece of shell text. */
export function recordShell(shell: ShellText, outer: Site): CommandResult {
  const { text, dialect, origin, environment, input, args } = shell;
  const { trace } = outer;
  if (isReserveSpent(trace.budget) && trace.walked.has(text)) return unreadable(pastLimit('steps'), outer);
  trace.walked.add(text);
  if (dialect === 'powershell' || dialect === 'cmd') {
    // One new line makes the whole of such a script new.
    const place = origin && placesIn(text, { ...origin, numbered: false })(text);
    return recordPowerShell(shell, { ...outer, ...place }, recordCommand);
  }
  const listener = listenerFor(shell, dialect, outer);
  if (shell.sourced) return { ...unchanged(outer), sourced: [{ text, args: args ?? [], listener }] };
  return walkShell(text, newScope(outer.cwd, outer.branches, environment, args), listener, input);
}

function listenerFor({ text, origin }: ShellText, dialect: Dialect, outer: Site): ShellListener {
  const { trace } = outer;
  const placeOf = origin && placesIn(text, origin);
  const siteOf = (at: Pick<SimpleCommand, 'source' | 'cwd' | 'branches' | 'conditional'>): Site => ({
    ...outer,
    ...placeOf?.(at.source),
    dialect,
    part: at.source,
    cwd: at.cwd,
    branches: at.branches,
    branch: branchAt(at.cwd, { trace, branches: at.branches }),
    conditional: outer.conditional || at.conditional,
  });
  return {
    dialect,
    disk: diskOf(trace),
    budget: trace.budget,
    home: trace.world.home,
    run: (command) => recordSimpleCommand(command, siteOf(command)),
    redirect: (redirection) => recordRedirect(redirection, { ...siteOf(redirection), cause: undefined }),
    opaque: (part, reason) => recordOpaque(reason, { ...outer, ...placeOf?.(part), part }),
    isCommitted: placeOf && ((source) => placeOf(source).body === 'committed'),
  };
}

/** A command that prints its words, or sends them to another machine, shows the variables that went into them. */
function recordSimpleCommand(command: SimpleCommand, outer: Site): CommandResult {
  const { unexported } = command;
  const site = isEmpty(unexported) ? outer : { ...outer, unexported: { ...outer.unexported, ...unexported } };
  const start = site.trace.effects.length;
  const result = recordCommand(command, site);
  if (command.inherited.length === 0) return result;
  const own = site.trace.effects.slice(start);
  const shows = PRINTS_ITS_WORDS.has(command.words[0] ?? '') || command.input?.from === 'heredoc';
  const sends = own.some((effect) => effect.kind === 'fetch' && !isThisMachine(effect.host));
  if (shows || sends) for (const name of command.inherited) recordImplied({ kind: 'variable', name }, site);
  return result;
}

/** Records one command whose words are expanded. It knows no shell's syntax, so any shell's reader can call it. */
export function recordCommand(invocation: Invocation, site: Site): CommandResult {
  const word = invocation.words[0] ?? '';
  if (lastSegment(word).includes(UNKNOWN) || word.includes(ANYWHERE_BELOW)) {
    recordHiddenCode('the name of the program is only known at run time', site);
    return unchanged(site);
  }
  return nested(
    site.trace.budget,
    () => recordRun(invocation, recordEnvironment(invocation, withGivenWords(invocation.words, site))),
    (reason) => unreadable(reason, site),
  );
}

/** Variables that change what runs make an `env` command, which an allow must name. Returns the site under them. */
function recordEnvironment({ environment, words }: Invocation, outer: Site): Site {
  if (environment.size === 0 && isEmpty(outer.environment)) return outer;
  const site = { ...outer, environment: Object.fromEntries(environment) };
  if (environment.size === 0 || site.altered) return site;
  const assignments = alteringAssignments(environment, site);
  if (assignments.length === 0) return site;
  const cause = recordImplied({ kind: 'command', words: ['env', ...assignments, ...words] }, site);
  return { ...site, cause, altered: `\`${assignments[0]?.split('=', 1)[0]}=\` changes what runs` };
}

function recordRun(invocation: Invocation, outer: Site): CommandResult {
  // First work out all that the command is. Nothing is recorded yet.
  const args = invocation.words.slice(1);
  const { program, name, path } = nameProgram(invocation.words[0] ?? '', outer);
  const description = describedProgram(program, outer.trace);
  const given = argumentsOf(description ?? {}, args, outer);
  const traits = mayHaveTraits(program, path, description, given, outer)
    ? traitsOf({ program, name, path }, args, given, outer)
    : [];
  // The project's own service holds the project, so its tests are judged as if they ran here.
  const parsed = traits.includes('own') ? { ...given, usage: { ...given.usage, runs: undefined } } : given;
  const alteredHere = outer.altered ? undefined : alteration(parsed, name);
  const here = workingSite(parsed, alteredHere ? { ...outer, altered: alteredHere } : outer);
  const sql = parsed.usage.stdin === 'sql' ? sqlFiles(parsed, invocation, here) : undefined;
  const code = sql?.code ?? inlineCodeOf(parsed, invocation.input);
  if (code.length > 0 && code.every((piece) => isLocalCode(piece, here))) traits.push('local');
  const inner = innerWorkOf({ program, name, path, parsed, invocation }, here);
  const onlyWraps = inner.wraps && name === program && code.length === 0;
  const manifest = mayReadNewList(args, here) ? editedManifest(program, parsed, here) : undefined;
  const caseless = invocation.caseless ?? (description?.style === 'windows' && caselessArguments(name, parsed));

  // Then make its run effect, which is the cause of everything else that it does.
  const details: RunDetails = {
    kind: 'run',
    program,
    name,
    args,
    words: parsed.words,
    operands: parsed.operands,
    flags: parsed.flags,
    unknownFlags: parsed.unknownFlags,
    environment: here.environment,
    unexported: here.unexported,
    wrapper: onlyWraps || inner.isWholeProgram === true,
  };
  if (inner.bodyRead) details.bodyRead = true;
  if (inner.searchedCode) details.searchedCode = true;
  if (invocation.input) details.input = invocation.input;
  if (invocation.script) details.interpreted = true;
  if (code.length > 0) details.plainCode = code.every(({ nature }) => nature === 'plain');
  if (program === 'git' || program === 'terraform' || program === 'tofu') details.folder = here.cwd;
  if (traits.length > 0) details.traits = traits;
  if (here.trace.world.protectsTargets) details.mayReach = possibleTargets(details, parsed, here);
  if (caseless) details.caseless = caseless;
  const run = record<RunEffect>(withTargets(details, parsed, here), here);
  const site = { ...here, cause: run };

  if (alteredHere) recordImplied({ kind: 'code', language: program }, site);
  recordPathArguments(parsed, invocation, run, site, outer.cwd);
  if (parsed.usage.stdin === 'patch' || parsed.usage.unpacks) {
    for (const file of containedFiles(run, parsed, invocation.input, site, outer.cwd))
      recordFile('write', file, false, site);
  }
  if (program === 'git') recordGitFiles(parsed, site);
  for (const piece of code) recordCode(piece, site);
  const results: CommandResult[] = [];
  const steps =
    code.length > 0 || sql ? [...inner.steps, ...(sql?.steps ?? []), ...commandsOf(code, invocation)] : inner.steps;
  for (const step of steps) {
    const result = recordStep(step, innerSite(parsed, site));
    if (result) results.push(result);
  }
  // One of the project's own programs takes tasks as its scripts do.
  const asScript = traits.includes('project') ? { ...run, name: `./${name}` } : run;
  for (const words of tasksOf(asScript, description && parsed, site)) recordImplied({ kind: 'task', words }, site);
  const mayDropSafeguard = args.join().toLowerCase().includes('prod') || !isEmpty(run.environment);
  if (mayDropSafeguard) for (const implied of safeguardsOff(run, parsed, site)) recordImplied(implied, site);
  if (manifest) recordImplied({ kind: 'package', manifest }, site);
  const gitCommand = program === 'git' ? impliedGitCommand(parsed, site) : undefined;
  if (gitCommand) recordImplied({ kind: 'command', words: gitCommand }, site);

  // Last, tell the shell what it prints and which branch it leaves.
  if (run.wrapper && results[0] && results.length === 1 && !parsed.usage.appends) return results[0];
  const output = name === program && !site.altered ? knownOutput(run, parsed, invocation.input, site) : UNKNOWN;
  const after = contextsAfter(run, site) ?? branchesAfter(program, parsed, site);
  if (results.length === 0) return { output, ok: [after], failed: [site.branches] };
  const fromInner = results.flatMap(({ ok, failed }) => [...ok, ...failed]);
  const sourced = results.flatMap((result) => result.sourced ?? []);
  return { output, ok: [after, ...fromInner], failed: [site.branches, ...fromInner], sourced };
}

/** The programs that some code starts. They share its variables, and whatever it leaves of its input. */
function commandsOf(code: InlineCode[], { environment, input }: Invocation): InnerStep[] {
  return code.flatMap(({ command: words }): InnerStep[] => {
    const rest: Invocation['input'] = input && { from: 'pipe', text: UNKNOWN };
    return words ? [{ kind: 'command', invocation: { words, environment, input: rest, globbed: new Map() } }] : [];
  });
}

/** Returns a result for the steps that run something. */
export function recordStep(step: InnerStep, outer: Site): CommandResult | undefined {
  const site = step.at ? { ...outer, ...step.at } : outer;
  if (step.kind === 'command') return recordCommand(step.invocation, site);
  if (step.kind === 'shell') return recordShell(step, site);
  if (step.kind === 'code') recordCode(step.code, site);
  else if (step.kind === 'implied') recordImplied(step.implied, site);
  else if ('path' in step) recordFile(step.kind, step.path, step.recursive === true, site, { replaces: step.replaces });
  else if (step.kind === 'hidden') recordHiddenCode(step.reason, site);
  else recordOpaque(step.reason, site);
  return undefined;
}

/** A quick test, which spares most calls the loading of `traitsOf`. */
function mayHaveTraits(
  program: string,
  path: string | undefined,
  description: Program | undefined,
  parsed: Arguments,
  { cause, trace }: Site,
): boolean {
  const { flags, usage, words } = parsed;
  if (program === 'kill' || usage.runs === 'elsewhere' || (program === 'git' && flags.includes('-M'))) return true;
  if (flags.includes('--help') || flags.includes('--version')) return true;
  const mayBeOwn = cause?.words[0] === 'run' || path?.includes('env') || trace.world.root.endsWith(`/${program}`);
  return !description && (mayBeOwn || words.some((word) => REPORTS.includes(word)));
}

/** Whether the call has written a file, or the command names its input as one. Others skip loading `editedManifest`. */
function mayReadNewList(args: string[], { trace }: Site): boolean {
  return trace.written.size > 0 || args.some((word) => word !== '--' && (word.endsWith('-') || word.includes('/dev/')));
}

function argumentsOf(description: Program, args: string[], { trace }: Site): Arguments {
  if (description.style === 'find') return readFind(args);
  return readArguments(description, args, (tool) => describedProgram(tool, trace) !== undefined);
}

/** Why an option such as `git -c core.pager=` makes this another command than the one that a rule allowed. */
function alteration({ values }: Arguments, name: string): string | undefined {
  const found = values.find(({ role, text }) => role === 'alter' || (role === 'setting' && !isHarmlessSetting(text)));
  return found && `\`${found.text.replaceAll(UNKNOWN, '…')}\` changes what \`${name}\` runs`;
}

/** The folder and branch that the command works in, after options such as `git -C`. */
function workingSite({ values, flags }: Arguments, site: Site): Site {
  const folders = values.filter(({ role }) => role === 'folder');
  const cwd = folders.reduce((folder, { text }) => resolvePath(text, folder, site.trace), site.cwd);
  const otherRepository = 'GIT_DIR' in site.environment || flags.includes('--git-dir') || flags.includes('--work-tree');
  const branch = otherRepository ? UNKNOWN : branchAt(cwd, site);
  return cwd === site.cwd && branch === site.branch ? site : { ...site, cwd, branch };
}

function isEmpty(variables: Site['environment']): boolean {
  return Object.keys(variables).length === 0;
}

function unreadable(reason: string, site: Site): CommandResult {
  recordOpaque(reason, site);
  return unchanged(site);
}

function unchanged({ branches }: Site): CommandResult {
  return { output: UNKNOWN, ok: [branches], failed: [branches] };
}
