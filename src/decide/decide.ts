import type { Call } from '../core/action.ts';
import type { Effect, FileEffect } from '../core/effect.ts';
import type { Environment } from '../core/session.ts';
import type { Decision } from '../core/verdict.ts';
import { variableAt } from '../effects/context/variables.ts';
import { effectsOf } from '../effects/effects-of.ts';
import { gitForCall } from '../effects/git/run-git.ts';
import type { UnchangedNotes } from '../effects/git/unchanged-files.ts';
import { canonicalPath, folderOf, nativePath } from '../effects/paths.ts';
import { describedProgram } from '../effects/programs/program-name.ts';
import { checkoutFinder } from '../effects/repository.ts';
import { type FileSystem, realFiles, type World } from '../effects/world.ts';
import { isRunByChecks } from './bodies/project-tools.ts';
import { withContents } from './content/with-contents.ts';
import { withKeptSettings } from './explain.ts';
import { type Judgement, judge } from './judge.ts';
import { needsState } from './losses.ts';
import { judgeLookalikesOnce } from './match/lookalikes.ts';
import type { Circumstances } from './matching-rules.ts';
import type { Places, Policy } from './policy.ts';
import type { Rule } from './rule.ts';
import { relocator, type WorkingFolders } from './working-folders.ts';
import { withWorktrees, worktreeFinder } from './worktrees.ts';

/** Ways to look at the disk that remember what they find. They serve one call, or many while the disk stands still. */
export type Lookups = Required<Pick<World, 'files' | 'worktreeOf' | 'checkoutOf'>>;

export interface CallContext {
  /** The folder that the call runs in. Default: the project's root. */
  cwd?: string;
  /** Claude Code's permission mode. Default: `default`. */
  permissionMode?: string;
  /** Default: the branch that is checked out in `cwd`. */
  branch?: string;
  /** The variables that the session's commands inherit. Default: none. */
  env?: Environment;
  /** Default: the current context of `~/.kube/config`. */
  kubeContext?: string;
  /** Default: `claude`. */
  agent?: string;
  /** Inside a subagent, its type. */
  subagent?: string;
  /** The time that `expires` and `observe` go by, in epoch milliseconds. Default: now. */
  now?: number;
  sessionRules?: Rule[];
  workingFolders?: WorkingFolders;
  /** Whether the session started the process with this id. Default: it started none. */
  startedProcess?(pid: number): boolean;
  /** Where links and globs are resolved. Default: the disk. With any other, git is not asked either. */
  files?: FileSystem;
  /** @internal In place of `files`, for the calls of a history. */
  lookups?: Lookups;
  /** @internal Nobody will read the decision's `reason`, so it may be left empty. */
  unexplained?: boolean;
  /** Where to note the files that equal the last commit's, which speeds up later calls. Default: nowhere. */
  unchangedNotes?: UnchangedNotes;
  /** Taken to hold for every write and delete, so that a rule on their state can be tried without a disk. */
  assumed?: Pick<FileEffect, 'recoverable' | 'loses'>;
  /** Copying has failed, so nothing that is lost counts as kept. */
  cannotKeep?: boolean;
}

/** Up to this many, judging each effect is quicker than finding those that are alike. */
const MANY_EFFECTS = 200;

export function lookupsIn(files: FileSystem, places: Places): Lookups {
  const checkoutOf = checkoutFinder(places.platform, (path) => {
    const real = files.realPath(path);
    // A file holds no repository, and a glob may name thousands.
    return files.kindOf(real) === 'file' ? folderOf(real) : real;
  });
  return { files, worktreeOf: worktreeFinder(places, files), checkoutOf };
}

/** What a call finds around it. */
export function worldOf(policy: Policy, context: CallContext): World & Lookups & { bodies: Set<string> } {
  const { platform, home, root, kubeClients, watchesDependencies, protectsTargets } = policy;
  const { branch, env, kubeContext, cannotKeep, startedProcess } = context;
  const cwd = canonicalPath(context.cwd ?? root, root, platform);
  const { files, worktreeOf, checkoutOf } =
    context.lookups ?? lookupsIn(context.files ?? realFiles(platform, context.unchangedNotes), policy);
  let runGit: World['git'];
  const git: World['git'] = (folder, args, input) => {
    runGit ??= gitForCall();
    return runGit(nativePath(folder, platform), args, input);
  };
  return {
    platform,
    home,
    root,
    cwd,
    files,
    git: context.files || context.lookups ? undefined : git,
    worktreeOf,
    checkoutOf,
    bodies: new Set(),
    branch,
    env,
    kubeContext,
    kubeClients,
    watchesDependencies,
    protectsTargets,
    needsState: (write) => needsState(write, policy),
    cannotKeep,
    startedProcess,
  };
}

/** The verdict on a tool call. The hook, dry runs, replay and learning all come through here. It runs nothing. */
export function decide(policy: Policy, call: Call, context: CallContext = {}): Decision {
  const { agent = 'claude', subagent = '', now = Date.now(), sessionRules = [], assumed } = context;
  const world = worldOf(policy, context);
  const { programs } = policy;
  const found = effectsOf(call, world, programs);
  const effects = assumed
    ? found.map((each) => (each.kind === 'write' || each.kind === 'delete' ? { ...each, ...assumed } : each))
    : found;
  // `variableAt` remembers what it has read for as long as it is given the same object.
  const around = { effects, world };
  const placed = withWorktrees(policy, effects, world);
  const examined = withContents(placed, effects, call.action, world);
  const effectsOfLine = (text: string): Effect[] =>
    effectsOf({ ...call, action: { kind: 'shell', dialect: 'bash', text } }, { ...world, git: undefined }, programs);
  const circumstances: Circumstances = {
    permissionMode: context.permissionMode ?? 'default',
    sessionRules,
    agent,
    subagent,
    env: context.env,
    unexplained: context.unexplained,
    now,
    isProjectTool: (run) =>
      !describedProgram(run.program, { teamPrograms: programs }) && isRunByChecks(run, world, effectsOfLine),
    variable: (effect, name) => variableAt(effect, name, around),
    relocate: context.workingFolders && relocator(context.workingFolders, policy, world.files),
  };
  const judgeAll = (some: Effect[]): Judgement => judge(placed, some, circumstances);
  const decision =
    examined.length > MANY_EFFECTS ? judgeLookalikesOnce(placed, examined, sessionRules, judgeAll) : judgeAll(examined);
  return withKeptSettings({ bodies: [...world.bodies], ...decision }, policy);
}
