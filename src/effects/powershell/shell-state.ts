import { UNKNOWN } from '../../core/effect.ts';
import type { Branches, CommandResult } from '../bash/listener.ts';
import { INHERITED_PATH } from '../bash/parameters.ts';
import { branchAt } from '../branches.ts';
import { lastSegment, nativePath } from '../paths.ts';
import type { Invocation } from '../programs/inner-step.ts';
import { recordImplied, recordOpaque, type Site, type Trace } from '../trace.ts';
import type { World } from '../world.ts';
import type { ScriptBlock, Syntax } from './syntax/tree.ts';
import { asText, type Items, isNumber, oneOf, sameValue, someNumber, textValue, unknown } from './value.ts';

export type RecordCommand = (invocation: Invocation, site: Site) => CommandResult;

/** Where the shell may be. A `cd` that can fail leaves two. */
export interface Location {
  cwd: string;
  branches: Branches;
}

/** An argument after evaluation: `-Name`, `-Name:value` or a value. */
export interface GivenArgument {
  parameter?: string;
  value?: Items;
  /** It was typed without quotes. */
  bare?: boolean;
}

/** What has changed inside something that may not run, or not to its end. */
interface Trail {
  before: Map<string, Items>;
  changed: Set<string>;
  locations: Location[];
}

const MOST_LOCATIONS = 8;
const SEARCH_PATH = /^(?:PATH|PYTHONPATH|NODE_PATH|RUBYLIB|PERL5LIB)$/;

/** The variables, functions and working folder of one shell, and the way to record what it does. */
export abstract class ShellState {
  readonly trace: Trace;
  readonly world: World;
  readonly startFolder: string;
  readonly functions = new Map<string, { block: ScriptBlock; isCertain: boolean }>();
  readonly folderStack: Location[][] = [];
  locations: Location[];
  /** Where the last command leaves the shell if it succeeds. */
  afterSuccess: Location[] | undefined;
  /** In a script file: the links that lead to a piece of its text. */
  chainOf?: (source: string) => Site['chain'];
  private readonly variables = new Map<string, Items>();
  private readonly environment = new Map<string, string>();
  private readonly trails: Trail[] = [];

  constructor(
    private readonly outer: Site,
    environment: ReadonlyMap<string, string>,
    private readonly recordCommand: RecordCommand,
  ) {
    this.trace = outer.trace;
    this.world = outer.trace.world;
    this.startFolder = outer.cwd;
    this.locations = [{ cwd: outer.cwd, branches: outer.branches }];
    for (const [name, text] of environment) this.set(`env:${name.toLowerCase()}`, [{ text }]);
  }

  abstract evaluate(node: Syntax): Items;
  /** Runs a script block. `input` is its `$_`. */
  abstract call(block: ScriptBlock, input?: Items, args?: GivenArgument[]): Items;
  /** Runs a script block for each item of a pipeline. */
  abstract callEach(block: ScriptBlock, input: Items): Items;
  /** Runs text as PowerShell, in this shell. */
  abstract runText(text: string): void;

  get isConditional(): boolean {
    return this.trails.length > 0;
  }

  get(name: string): Items {
    return this.variables.get(name) ?? this.builtIn(name);
  }

  set(name: string, value: Items): void {
    const old = this.get(name);
    for (const { before, changed } of this.trails) {
      if (!before.has(name)) before.set(name, old);
      if (!sameValue(old, value)) changed.add(name);
    }
    this.variables.set(name, value);
    if (!name.startsWith('env:')) return;
    // Windows ignores the case of these names, and parts a list of folders with semicolons.
    const [key, text] = [name.slice('env:'.length).toUpperCase(), asText(value)];
    const folders = (): string =>
      text.replaceAll('\\', '/').replace(/(?<=^|;)([a-z]):/gi, (_, drive) => `/${drive.toLowerCase()}`);
    this.environment.set(key, SEARCH_PATH.test(key) ? folders().replaceAll(';', ':') : text);
  }

  /** A parameter or a loop's variable, which holds its value only during `work`. */
  withVariables<Result>(values: [string, Items][], work: () => Result): Result {
    const before = values.map(([name]) => [name, this.variables.get(name)] as const);
    for (const [name, value] of values) this.variables.set(name, value);
    try {
      return work();
    } finally {
      for (const [name, old] of before) {
        if (old) this.variables.set(name, old);
        else this.variables.delete(name);
      }
    }
  }

  /**
   * Work that may be skipped, or stop half-way. Whatever it changes is unknown afterwards. Returns whether the shell
   * may now be in a state that was not possible before, in which case a loop needs another round.
   */
  maybe(work: () => void): boolean {
    const start = this.locations;
    const trail: Trail = { before: new Map(), changed: new Set(), locations: [...start] };
    this.trails.push(trail);
    try {
      work();
    } finally {
      this.trails.pop();
    }
    let isNewState = false;
    for (const name of trail.changed) {
      const old = trail.before.get(name) ?? [];
      const merged = isNumber(old) && isNumber(this.get(name)) ? someNumber() : oneOf([...old, ...this.get(name)]);
      isNewState ||= !sameValue(old, merged);
      this.set(name, merged);
    }
    this.moveTo(trail.locations);
    return isNewState || this.locations.some((location) => !start.some((each) => keyOf(each) === keyOf(location)));
  }

  moveTo(locations: Location[]): void {
    const distinct = [...new Map(locations.map((location) => [keyOf(location), location])).values()];
    const isLost = distinct.length > MOST_LOCATIONS || distinct.some(({ cwd }) => cwd === UNKNOWN);
    const lost = new Map(distinct.map(({ branches }) => [JSON.stringify([...branches]), { cwd: UNKNOWN, branches }]));
    this.locations = isLost ? [...lost.values()] : distinct;
    this.trails.at(-1)?.locations.push(...this.locations);
  }

  /** A site for each location that the shell may be in. */
  sites(part: string): Site[] {
    const { outer, trace } = this;
    const conditional = outer.conditional || this.isConditional;
    return this.locations.map((location) => ({
      ...outer,
      ...location,
      chain: this.chainOf?.(part) ?? outer.chain,
      part,
      branch: branchAt(location.cwd, { trace, branches: location.branches }),
      conditional,
    }));
  }

  /** Records a program, and returns what it prints. */
  runProgram(source: string, invocation: Omit<Invocation, 'environment'>): string {
    const environment = new Map(this.environment);
    const results = this.sites(source).map((site) => ({
      cwd: site.cwd,
      ...this.recordCommand({ ...invocation, environment }, site),
    }));
    const after = (outcome: 'ok' | 'failed'): Location[] =>
      results.flatMap((result) => result[outcome].map((branches) => ({ cwd: result.cwd, branches })));
    this.moveTo([...after('ok'), ...after('failed')]);
    this.afterSuccess = after('ok');
    const [first] = results;
    return first && results.every(({ output }) => output === first.output) ? first.output : UNKNOWN;
  }

  /** Records a cmdlet, which the environment does not alter. Returns the site of whatever else it causes. */
  runCmdlet(invocation: Omit<Invocation, 'environment'>, site: Site): Site {
    const start = this.trace.effects.length;
    this.recordCommand({ ...invocation, environment: new Map() }, site);
    const run = this.trace.effects[start];
    return run?.kind === 'run' ? { ...site, cause: run } : site;
  }

  opaque(source: string, reason: string): Items {
    recordOpaque(reason, { ...this.outer, part: source });
    return unknown();
  }

  /** Records a command that makes later ones mean something other than what afk reads, as a new alias does. */
  redefines(source: string): void {
    this.opaque(source, 'it changes what later commands mean');
  }

  /** Records that the value of an inherited environment variable is used. An empty name stands for all of them. */
  showsVariable(name: string, source: string): void {
    if (this.variables.has(`env:${name.toLowerCase()}`)) return;
    for (const site of this.sites(source)) recordImplied({ kind: 'variable', name: name.toUpperCase() }, site);
  }

  /** A canonical path as this shell would print it. */
  spelled(path: string): string {
    return nativePath(path, this.world.platform);
  }

  private builtIn(name: string): Items {
    const { home, platform } = this.world;
    const path = (canonical: string): Items => textValue(this.spelled(canonical));
    const [here, ...others] = new Set(this.locations.map(({ cwd }) => cwd));
    if (name === 'null') return [];
    if (name === 'env:path') return textValue(INHERITED_PATH);
    if (name === 'true' || name === 'false') return textValue(name);
    if (name === 'pwd' || name === 'env:cd') return here && others.length === 0 ? path(here) : unknown();
    if (/^(?:home|env:(?:home|userprofile))$/.test(name)) return path(home);
    if (/^env:(?:temp|tmp|tmpdir)$/.test(name))
      return path(platform === 'win32' ? `${home}/AppData/Local/Temp` : '/tmp');
    if (/^(?:pid|lastexitcode|env:(?:random|errorlevel))$/.test(name)) return someNumber();
    if (name === 'env:username') return textValue(lastSegment(home));
    const folder = WINDOWS_FOLDERS.get(name);
    return folder ? path(folder.replace('~', () => home)) : unknown();
  }
}

const WINDOWS_FOLDERS = new Map([
  ['env:appdata', '~/AppData/Roaming'],
  ['env:localappdata', '~/AppData/Local'],
  ['env:systemdrive', '/c'],
  ['env:systemroot', '/c/Windows'],
  ['env:windir', '/c/Windows'],
  ['env:programdata', '/c/ProgramData'],
  ['env:programfiles', '/c/Program Files'],
  ['env:programfiles(x86)', '/c/Program Files (x86)'],
  ['profile', '~/Documents/PowerShell/Microsoft.PowerShell_profile.ps1'],
]);

function keyOf({ cwd, branches }: Location): string {
  return JSON.stringify([cwd, ...branches]);
}
