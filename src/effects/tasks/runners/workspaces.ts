import { posix } from 'node:path';
import { type ParseError, parse as parseJsonc } from 'jsonc-parser';
import { parse as parseYaml } from 'yaml';
import { UNKNOWN } from '../../../core/effect.ts';
import { withoutBraces } from '../../../text/without-braces.ts';
import { matchesGlob } from '../../bash/glob.ts';
import { pathAndFolders } from '../../paths.ts';
import { fieldsOf, findUpwards, parsedFile, passingArgs, type Recipe, stringsOf, type TaskRequest } from './plan.ts';

/** `**` in a list of workspaces is followed this deep, and not through every folder of every package. */
const DEPTHS = ['.', '*', '*/*', '*/*/*', '*/*/*/*'];

function parseWithComments(text: string): unknown {
  const errors: ParseError[] = [];
  const value = parseJsonc(text, errors, { allowTrailingComma: true });
  if (errors.length > 0) throw new Error('it does not parse');
  return value;
}

function patternsAt(folder: string, request: TaskRequest): string[] {
  const at = (name: string): string => request.resolve(name, folder);
  const { workspaces } = parsedFile(at('package.json'), request, JSON.parse);
  return [
    parsedFile(at('pnpm-workspace.yaml'), request, parseYaml).packages,
    workspaces,
    fieldsOf(workspaces).packages,
    parsedFile(at('lerna.json'), request, parseWithComments).packages,
  ].flatMap(stringsOf);
}

/**
 * The package.json of each package that a selector picks: a name, a folder or a glob of either, or `/` for the root.
 * A selector that depends on git or on the graph of dependencies picks them all.
 */
export function workspaceManifests(nearest: string, selectors: string[], request: TaskRequest): string[] {
  const { resolve, glob, cwd } = request;
  const start = posix.dirname(nearest);
  const root = pathAndFolders(start).find((folder) => patternsAt(folder, request).length > 0);
  if (root === undefined) return [nearest];
  const patterns = patternsAt(root, request).filter((pattern) => pattern[0] !== '!');
  const found = patterns
    .flatMap(withoutBraces)
    .flatMap((pattern) =>
      pattern.includes('**') ? DEPTHS.map((deep) => pattern.replace(/\*\*(?:\/\*)?/, deep)) : pattern,
    )
    .flatMap((pattern) => glob(`${pattern.replace(/\/$/, '')}/package.json`, root))
    .filter((file) => !file.includes('node_modules/'))
    .map((file) => resolve(file, root));
  const atRoot = resolve('package.json', root);
  const members = new Set(found.filter((file) => file !== atRoot || patterns.includes('.')));
  const picks = (selector: string, file: string): boolean => {
    if (selector === '/' || selector === '//') return file === atRoot;
    if (selector === '*' || /\.\.\.|[[{!]/.test(selector) || selector.includes(UNKNOWN)) return members.has(file);
    const name = String(parsedFile(file, request, JSON.parse).name);
    const folders = [cwd, root].map((base) => resolve(selector, base));
    const isThere = folders.some((folder) => matchesGlob(`${folder}/*`, file));
    return isThere || matchesGlob(selector, name) || matchesGlob(selector, name.replace(/^@.*\//, ''));
  };
  return [...new Set([atRoot, ...members])].filter((file) => selectors.some((selector) => picks(selector, file)));
}

/** The tasks that Turborepo runs for these: in the packages, and at the root. */
export function turboTasks(asked: string[], request: TaskRequest): { names: string[]; atRoot: string[] } {
  const file = findUpwards(['turbo.json', 'turbo.jsonc'], request);
  const settings = file ? parsedFile(file, request, parseWithComments) : {};
  const tasks = fieldsOf(settings.tasks ?? settings.pipeline);
  const reached = new Set(asked);
  for (const name of reached) {
    for (const [key, task] of Object.entries(tasks)) {
      if (key !== name && !key.endsWith(`#${name}`)) continue;
      if (key.startsWith('//#')) reached.add(key);
      const others = [fieldsOf(task).dependsOn, fieldsOf(task).with].flatMap(stringsOf);
      for (const other of others) reached.add(other.replace(/^\^|^(?!\/\/#).*#/, ''));
    }
  }
  return {
    names: [...reached].filter((name) => !name.startsWith('//#')),
    atRoot: [...reached].flatMap((name) => /^\/\/#(.*)/.exec(name)?.[1] ?? []),
  };
}

export function denoTasks(asked: string[], args: string[], request: TaskRequest): Recipe[] {
  const file = findUpwards(['deno.json', 'deno.jsonc'], request);
  if (!file) return [];
  const tasks = fieldsOf(parsedFile(file, request, parseWithComments).tasks);
  const reached = new Set(Object.keys(tasks).filter((name) => asked.some((pattern) => matchesGlob(pattern, name))));
  for (const name of reached) for (const other of stringsOf(fieldsOf(tasks[name]).dependencies)) reached.add(other);
  return [...reached].reverse().flatMap((name) =>
    stringsOf(fieldsOf(tasks[name]).command ?? tasks[name]).map((command) => {
      const text = asked.includes(name) ? passingArgs(command, args) : command;
      return { via: [{ file, name }], text, cwd: posix.dirname(file), args };
    }),
  );
}
