import { posix } from 'node:path';
import { UNKNOWN } from '../../core/effect.ts';
import { orNothing } from '../../text/or-nothing.ts';
import { expandGlob, matchesGlob } from '../bash/glob.ts';
import { checkLimit } from '../bash/limits.ts';
import { codeBody } from '../code/search/search-code.ts';
import { diskOf, resolvePath } from '../file-effects.ts';
import { pathBelow } from '../paths.ts';
import type { Body, InnerStep, Invocation } from '../programs/inner-step.ts';
import type { Site } from '../trace.ts';
import { joined, languageOfShebang, orOpaque } from './body.ts';
import {
  chainTo,
  copiedFrom,
  editedHere,
  labelOf,
  newLinesOf,
  oncePerCall,
  originOf,
  textAtHead,
  textsOf,
} from './body-files.ts';
import { planComposer } from './runners/composer.ts';
import { planJust } from './runners/just.ts';
import { planMake } from './runners/make.ts';
import { planMise } from './runners/mise.ts';
import { planPackageScripts } from './runners/package-scripts.ts';
import type { Plan, Recipe, TaskRequest } from './runners/plan.ts';
import { planPyproject } from './runners/pyproject.ts';
import { planTaskfile } from './runners/taskfile.ts';
import { wordsOf } from './task-names.ts';

const PLANNERS: Record<string, (request: TaskRequest) => Plan | undefined> = {
  make: planMake,
  gmake: planMake,
  just: planJust,
  task: planTaskfile,
  mise: planMise,
  composer: planComposer,
  poe: planPyproject,
  pdm: planPyproject,
  hatch: planPyproject,
};

/** The inside of the tasks that a runner is asked for. */
export function taskBody(program: string, invocation: Invocation, site: Site): Body {
  const { trace, cwd } = site;
  if (cwd.includes(UNKNOWN)) return { steps: [] };
  const texts = new Map<string, string[]>();
  const textsAt = (path: string): string[] => {
    const own = texts.get(path) ?? textsOf(path, trace);
    texts.set(path, own);
    return own;
  };
  const planWith = (read: TaskRequest['read']): Plan | undefined =>
    (PLANNERS[program] ?? planPackageScripts)(requestFor(program, invocation, read, site));

  return orOpaque(() => {
    const plans: (Plan | undefined)[] = [];
    // A file that the call may or may not have written is read each way.
    do {
      const textAt = (path: string): string | undefined => {
        if (textsAt(path).some((text) => text.includes(UNKNOWN))) throw new Error(editedHere(path, trace));
        return textsAt(path)[plans.length] ?? textsAt(path)[0];
      };
      plans.push(planWith(textAt));
    } while ([...texts.values()].some(({ length }) => length > plans.length));
    const recipes = plans.flatMap((plan) => plan?.recipes ?? []);
    const folders = plans[0]?.folders;
    if (recipes.length === 0) return { steps: [], folders };

    const read = [...texts].filter(([, own]) => own.length > 0);
    const atHead = new Map(read.map(([path]) => [path, textAtHead(path, trace)]));
    const isUnchanged = read.every(([path, own]) => own.every((text) => text === atHead.get(path)));
    const before = isUnchanged ? recipes : committedRecipes(() => planWith((path) => atHead.get(path)));
    const bodies = recipeBodies(recipes, before, [...atHead.keys()], invocation, site);
    const isShell = ({ shebang }: Recipe): boolean => !shebang || languageOfShebang(shebang) === 'shell';
    return {
      ...joined(bodies),
      folders,
      isWholeProgram: false,
      bodyRead: recipes.every(isShell) && plans.every((plan) => !plan?.isPartial),
    };
  });
}

/** If the committed files do not parse, every line is new. */
function committedRecipes(plan: () => Plan | undefined): Recipe[] {
  return orNothing(plan)?.recipes ?? [];
}

function requestFor(
  program: string,
  invocation: Invocation,
  read: TaskRequest['read'],
  { trace, cwd }: Site,
): TaskRequest {
  const { world, budget, written } = trace;
  const isFile = (path = UNKNOWN): boolean => !path.includes(UNKNOWN) && world.files.kindOf(path) === 'file';
  const writtenMatches = (pattern: string, folder: string): string[] =>
    [...written.keys()]
      .flatMap((path) => (pattern[0] === '/' ? path : (pathBelow(folder, path) ?? [])))
      .filter((path) => path.split('/').length === pattern.split('/').length && matchesGlob(pattern, path));
  let steps = 0;
  return {
    program,
    args: invocation.words.slice(1),
    cwd,
    home: world.home,
    root: world.root,
    platform: world.platform,
    environment: invocation.environment,
    read,
    parse: (text, parser) => oncePerCall(parser, text, trace, () => parser(text)),
    notes: oncePerCall('notes', program, trace, () => new Map()),
    exists: (path) => written.has(path) || isFile(path) || isFile(copiedFrom(path, trace)),
    resolve: (path, folder) => resolvePath(path, folder, trace),
    glob: (pattern, folder) => [
      ...new Set([...expandGlob(pattern, folder, { disk: diskOf(trace), budget }), ...writtenMatches(pattern, folder)]),
    ],
    // Looking up a variable is far less work than judging a command.
    step: () => {
      if (++steps % 10 === 0) checkLimit('steps', ++budget.steps);
    },
  };
}

/** A line is committed if the same command line would have led to it, in the same task, before the edits. */
function recipeBodies(
  recipes: Recipe[],
  before: Recipe[],
  files: string[],
  invocation: Invocation,
  site: Site,
): Body[] {
  const { trace } = site;
  const taskOf = ({ via, cwd }: Recipe): string => JSON.stringify([via.at(-1), cwd]);
  const committedTexts = new Map<string, string>();
  for (const recipe of before === recipes ? [] : before)
    committedTexts.set(taskOf(recipe), `${committedTexts.get(taskOf(recipe)) ?? ''}${recipe.text}\n`);
  const named = new Set<string>();

  return recipes.map((recipe): Body => {
    const { via, text, cwd, args = [], shebang } = recipe;
    const key = JSON.stringify([taskOf(recipe), text, args]);
    if (site.running?.includes(key)) return { steps: [] };
    const links = via.map(({ file, name }) => `${labelOf(file, trace)}#${name}`);
    const committed = before === recipes ? text : committedTexts.get(taskOf(recipe));
    const environment = new Map([...invocation.environment, ...Object.entries(recipe.environment ?? {})]);
    const language = (shebang && languageOfShebang(shebang)) || 'shell';
    // A task that another depends on is run as if it had been asked for.
    const steps = via.slice(1).flatMap(({ name }, index): InnerStep[] => {
      if (named.has(name) || !/^[\w:-]+$/.test(name)) return [];
      named.add(name);
      const at = { chain: chainTo(links.slice(0, index + 1), site), part: name, body: 'committed' as const };
      return [{ kind: 'implied', implied: { kind: 'task', words: wordsOf(name) }, at }];
    });
    if (language === 'shell') {
      const origin = originOf({ links, text, committed, files, args, key }, site);
      const shell = {
        text,
        dialect: 'bash',
        environment,
        input: invocation.input,
        args: ['sh'].concat(args),
        origin,
      } as const;
      return { steps: [...steps, { kind: 'shell', ...shell, at: { cwd, cause: undefined } }] };
    }
    const code = {
      text,
      language,
      path: posix.join(cwd, 'recipe'),
      args,
      links,
      newLines: newLinesOf(text, committed),
    };
    const found = code.newLines.size > 0 ? codeBody(code, { ...invocation, environment }, { ...site, cwd }) : undefined;
    return { ...found, steps: [...steps, ...(found?.steps ?? [])] };
  });
}
