import { flagValues, type Push, type RunEffect, UNKNOWN } from '../../core/effect.ts';
import { repositoryOf } from '../branches.ts';
import { textOf } from '../file-effects.ts';
import type { Arguments } from '../programs/arguments.ts';
import type { Site } from '../trace.ts';
import { type GitSetting, gitSettings } from './settings.ts';

/** What a push's destinations depend on. */
interface Source {
  /** The branch that is checked out. */
  branch: string;
  remote: string;
  setting(key: string): string | undefined;
  /** The remote's own `push` refspecs. */
  mappings: string[];
  /** The names below a folder of refs, such as `refs/heads/`. */
  refs(folder: string): string[];
  /** An earlier command of the line may have made a branch, or changed what one tracks. */
  mayHaveChanged: boolean;
  /** The branches are not on a disk that afk may look at, or the line has added to them. */
  mayHaveMore: boolean;
}

const HEADS = 'refs/heads/';

/** Where the remote has not said which branch is its default. */
const USUAL_DEFAULTS = ['main', 'master', 'trunk'];

/** With these a push does more than add commits to branches. Git takes any unambiguous start of a name. */
const DOES_MORE = /^--(?:force(?!-if)|delete|mirror|prune|tags|fol|push-option|receive-pack|recu(?!.*=(?:no|check)$))/;

/** What `git push`, or another of git's commands that pushes, would do to its remote. */
export function pushOf(parsed: Arguments, site: Site): Push {
  const { operands, flags, unknownFlags } = parsed;
  const [command, ...rest] = operands;
  if (command === 'subtree') return { branches: [branchNamed(rest.at(-1) ?? UNKNOWN)], defaults: USUAL_DEFAULTS };
  if (command !== 'push') return { branches: [UNKNOWN], defaults: USUAL_DEFAULTS };

  const [named = flagValues(parsed, '--repo').at(-1), ...given] = rest;
  const source = sourceOf(parsed, named, site);
  const { remote, setting } = source;
  const isOn = (key: string): boolean => !/^(?:false|no|off|0|check|)$/i.test(setting(key) ?? '');
  const mirrors = flags.includes('--mirror') || isOn(`remote.${remote}.mirror`);

  // A refspec that starts with a colon counts as `--delete` too, and says nothing about the others.
  const deletesAll = flags.includes('--delete') && !given.some((word) => word[0] === ':');
  let refspecs = given.flatMap((word, at) => {
    if (word === 'tag') return [];
    return given[at - 1] === 'tag' ? `refs/tags/${word}` : deletesAll ? `:${word}` : mapped(word, source);
  });
  if (mirrors || flags.some((flag) => /^--(?:all|br\w*)$/.test(flag))) refspecs = [`${HEADS}*`];
  else if (given.length === 0 && !flags.includes('--tags')) refspecs = impliedRefspecs(source);

  const refs = refspecs.flatMap((refspec) => destinationsOf(refspec.replace(/^\+/, ''), source));
  // These also delete whatever branches only the remote has.
  if (mirrors || flags.includes('--prune') || unknownFlags) refs.push(UNKNOWN);
  const branches = refs.flatMap((ref) => (ref.startsWith(HEADS) || ref[0] === UNKNOWN ? branchNamed(ref) : []));
  const plain =
    !mirrors &&
    branches.length === refs.length &&
    /^\w[\w-]*$/.test(remote) &&
    !flags.some((flag) => DOES_MORE.test(flag)) &&
    !refspecs.some((refspec) => /^\+|^:./.test(refspec)) &&
    !isOn('push.recursesubmodules');
  const dryRun = flags.includes('--dry-run') && !unknownFlags && !flags.some((flag) => flag.startsWith('--no-d'));
  return { branches: [...new Set(branches)], defaults: defaultsOf(remote, site), plain, dryRun };
}

/** Where a branch is pushed when the command names no remote. */
export function defaultRemote(branch: string | undefined, setting: (key: string) => string | undefined): string {
  const own = (key: string): string | undefined => setting(`branch.${branch}.${key}`);
  return own('pushremote') ?? setting('remote.pushdefault') ?? own('remote') ?? 'origin';
}

function branchNamed(ref: string): string {
  return ref.replace(/^(?:.*:)?\+?(?:refs\/heads\/)?/, '');
}

/** Undefined where a test or a replay states the branch: the repository on the disk then says nothing. */
function gitFolderOf({ cwd, trace }: Site): string | undefined {
  return cwd.includes(UNKNOWN) || trace.world.branch !== undefined ? undefined : repositoryOf(cwd, trace)?.commonDir;
}

function sourceOf({ values }: Arguments, named: string | undefined, site: Site): Source {
  const { trace } = site;
  const gitFolder = gitFolderOf(site);
  const typed = values.flatMap(({ role, text }): GitSetting[] => {
    const [, section = '', middle = '', name = '', value = 'true'] =
      /^([^.=]+)([^=]*)(\.[^.=]+)(?:=(.*))?$/s.exec(text) ?? [];
    return role === 'setting' ? [[section.toLowerCase() + middle + name.toLowerCase(), value]] : [];
  });
  const settings = [...(gitFolder ? gitSettings(site) : []), ...typed];
  const earlier = trace.effects.flatMap((effect) => (effect.kind === 'run' && effect.program === 'git' ? effect : []));
  const isReconfigured =
    Object.keys(site.environment).some((name) => name.startsWith('GIT_CONFIG')) || earlier.some(changesPushSettings);
  const setting = (key: string): string | undefined =>
    isReconfigured && key === 'push.default' ? UNKNOWN : settings.findLast(([each]) => each === key)?.[1];
  const branch = site.branch || UNKNOWN;
  const remote = named ?? defaultRemote(branch, setting);
  const mayHaveChanged = earlier.some(({ operands: [command], flags }) => {
    if (command === 'checkout' || command === 'switch') return flags.length > 0;
    return command === 'branch' || command === 'worktree' || flags.includes('--set-upstream');
  });
  return {
    branch,
    remote,
    setting,
    mappings: settings.flatMap(([key, value]) => (key === `remote.${remote}.push` ? value : [])),
    refs: (folder) => (gitFolder ? refsBelow(folder, gitFolder, site) : []),
    mayHaveChanged,
    mayHaveMore: !gitFolder || mayHaveChanged || site.branches.size > 0,
  };
}

function changesPushSettings({ operands: [command, ...rest] }: RunEffect): boolean {
  return command === 'config' && rest.length > 1 && rest.some((word) => /^(?:push\.|remote\.|branch\.|\0)/i.test(word));
}

function refsBelow(folder: string, gitFolder: string, { trace }: Site): string[] {
  const { files } = trace.world;
  const loose = (below: string): string[] =>
    files.list(`${gitFolder}/${folder}${below}`).flatMap((name) => {
      const ref = below + name;
      return files.kindOf(`${gitFolder}/${folder}${ref}`) === 'folder' ? loose(`${ref}/`) : ref;
    });
  const packed = (textOf(`${gitFolder}/packed-refs`, trace) ?? '').split('\n').map((line) => line.split(' ')[1] ?? '');
  return [...loose(''), ...packed.flatMap((ref) => (ref.startsWith(folder) ? ref.slice(folder.length) : []))];
}

function defaultsOf(remote: string, site: Site): string[] {
  const gitFolder = gitFolderOf(site);
  const head = gitFolder && textOf(`${gitFolder}/refs/remotes/${remote}/HEAD`, site.trace);
  const named = /^ref: refs\/remotes\/[^/]+\/(.+)/.exec(head ?? '')?.[1];
  return named ? [named] : USUAL_DEFAULTS;
}

/** What a push with no refspec sends. */
function impliedRefspecs(source: Source): string[] {
  if (source.mappings.length > 0) return source.mappings;
  const mode = source.setting('push.default');
  if (mode === 'nothing') return [];
  // Under `simple`, git refuses to push to an upstream of another name.
  return [mode === 'matching' ? ':' : `${source.branch}:${upstreamOf(source.branch, source) ?? HEADS + source.branch}`];
}

/** The branch's upstream, if `push.default` sends it there. */
function upstreamOf(branch: string, { setting, mayHaveChanged }: Source): string | undefined {
  const mode = setting('push.default') ?? '';
  if (mode.includes(UNKNOWN)) return /^(?:simple|current) /.test(mode) ? undefined : UNKNOWN;
  if (mode !== 'upstream' && mode !== 'tracking') return undefined;
  return mayHaveChanged || branch.includes(UNKNOWN) ? UNKNOWN : setting(`branch.${branch}.merge`);
}

/** A refspec with no destination gets one from the remote's refspecs, or from `push.default`. */
function mapped(refspec: string, source: Source): string {
  const branch = refspec.replace(/^\+?(?:(?:refs\/)?heads\/)?/, '');
  if (/[:*]|^(?:HEAD|@)$|^refs\//.test(branch)) return refspec;
  for (const mapping of source.mappings) {
    const [from = '', to = from] = mapping.replace(/^\+/, '').split(':');
    const found = carriedOver(HEADS + branch, from.startsWith('refs/') ? from : HEADS + from, to);
    if (found) return `${mapping[0] === '+' ? '+' : ''}${refspec}:${found}`;
  }
  const upstream = upstreamOf(branch, source);
  return upstream ? `${refspec}:${upstream}` : refspec;
}

/** Where a refspec that may hold a star sends a ref. Undefined if it does not take that ref. */
function carriedOver(ref: string, from: string, to: string): string | undefined {
  const [start = '', end] = from.split('*');
  if (end === undefined) return ref === from ? to : undefined;
  if (!ref.startsWith(start) || !ref.endsWith(end)) return undefined;
  return to.replace('*', () => ref.slice(start.length, ref.length - end.length));
}

/** The full names of the remote's refs that a refspec updates. */
function destinationsOf(refspec: string, source: Source): string[] {
  if (refspec[0] === '^') return [];
  // What is unknown may hold a colon, and so any destination.
  if (refspec.includes(UNKNOWN) && !refspec.includes(':')) return [UNKNOWN];
  const [from = '', to = from] = refspec === ':' ? [`${HEADS}*`] : refspec.split(/:(?=[^:]*$)/);
  if (from.includes('*')) {
    if (from.startsWith('refs/tags/') && to.startsWith('refs/tags/')) return [to];
    const known = source.refs(HEADS).flatMap((branch) => carriedOver(HEADS + branch, from, to) ?? []);
    return source.mayHaveMore || known.length === 0 || !from.startsWith(HEADS) ? [...known, UNKNOWN] : known;
  }
  if (to === from && (to === 'HEAD' || to === '@')) return [HEADS + source.branch];
  if (to.startsWith('refs/') || to[0] === UNKNOWN) return [to];
  if (/^(?:heads|tags)\//.test(to)) return [`refs/${to}`];
  if (to.includes('@{') || to.includes(UNKNOWN)) return [UNKNOWN];
  const isTag = to === from && !source.refs(HEADS).includes(to) && source.refs('refs/tags/').includes(to);
  return [(isTag ? 'refs/tags/' : HEADS) + to];
}
