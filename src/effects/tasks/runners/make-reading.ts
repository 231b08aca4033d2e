import type { MakeScope, MakeVariable } from './make-variables.ts';
import { includeMakefile, type Makefile, type MakeRule, readMakeText } from './makefile.ts';
import type { TaskRequest } from './plan.ts';

const BUILT_IN = { MAKE: 'make', RM: 'rm -f', CC: 'cc', CXX: 'c++', AR: 'ar', CPP: 'cc -E', SHELL: '/bin/sh' };

/** What a command line tells make before it builds anything. */
interface Start {
  files: string[];
  settings: (readonly [name: string, value: string])[];
  goals: string[];
  includeFolders: string[];
}

/** The makefiles, ready for building. */
export interface Reading {
  makefile: Makefile;
  /** What `$(shell)` runs. */
  commands: Set<string>;
  patterns: MakeRule[];
  phony: Set<string>;
  patternVariables: [pattern: string, variables: Record<string, MakeVariable>][];
}

/** A reading, with what it depended on. */
interface Note {
  reading: Reading;
  texts: Map<string, string | undefined>;
  globs: [pattern: string, folder: string, found: string][];
  /** The goals, if a file asks for them. */
  goals?: string;
}

/** A recipe may start make hundreds of times, so a reading is used again while all that it depended on is the same. */
export function readMakefiles(start: Start, request: TaskRequest): Reading {
  const { cwd, environment, notes, read, glob } = request;
  const goals = start.goals.join(' ');
  const key = JSON.stringify([{ ...start, goals: undefined }, cwd, [...environment]]);
  // An edited file is read both as it is and as it was committed.
  const earlier = (notes.get(key) ?? []) as Note[];
  const holds = (note: Note): boolean =>
    (note.goals ?? goals) === goals &&
    [...note.texts].every(([file, text]) => read(file) === text) &&
    note.globs.every(([pattern, folder, found]) => glob(pattern, folder).join() === found);
  const note = earlier.find(holds) ?? noteOf(start, request);
  notes.set(key, [note, ...earlier.filter((other) => other !== note).slice(0, 1)]);

  const commands = new Set(note.reading.commands);
  const makefile = { ...note.reading.makefile };
  makefile.scope = {
    ...makefile.scope,
    request,
    shell: (command) => commands.add(command),
    evaluate: (text) => {
      // `$(eval)` in a recipe changes the rules and variables, which no later run may see.
      notes.delete(key);
      readMakeText(text, start.files[0] ?? '', makefile);
    },
  };
  return { ...note.reading, makefile, commands };
}

function noteOf(start: Start, request: TaskRequest): Note {
  const texts: Note['texts'] = new Map();
  const globs: Note['globs'] = [];
  const reading = readAnew(start, {
    ...request,
    read: (file) => {
      const text = request.read(file);
      texts.set(file, text);
      return text;
    },
    glob: (pattern, folder) => {
      const found = request.glob(pattern, folder);
      globs.push([pattern, folder, found.join()]);
      return found;
    },
  });
  const sources = [...texts.values(), ...start.settings.flat(), ...request.environment.values()];
  const asksForGoals = sources.some((text) => text?.includes('MAKECMDGOALS'));
  return { reading, texts, globs, goals: asksForGoals ? start.goals.join(' ') : undefined };
}

function readAnew({ files, settings, goals, includeFolders }: Start, request: TaskRequest): Reading {
  const { cwd, home, environment } = request;
  const known = { ...BUILT_IN, HOME: home, PWD: cwd, CURDIR: cwd, MAKECMDGOALS: goals.join(' ') };
  const values = [...Object.entries(known), ...environment, ...settings];
  const commands = new Set<string>();
  const scope: MakeScope = {
    request,
    variables: new Map(values.map(([name, value]) => [name, { value, isExpanded: true }])),
    depth: 0,
    shell: (command) => commands.add(command),
    evaluate: (text) => readMakeText(text, files[0] ?? '', makefile),
  };
  const makefile: Makefile = {
    scope,
    rules: new Map(),
    targetVariables: new Map(),
    fixed: new Set(settings.map(([name]) => name)),
    exported: new Set(),
    includeFolders,
    missing: [],
  };
  for (const file of files) includeMakefile(file, makefile);
  const { rules, targetVariables } = makefile;
  const patterns = [...rules].flatMap(([target, own]) => (target.includes('%') || target === '.DEFAULT' ? own : []));
  const phony = new Set(rules.get('.PHONY')?.flatMap(({ prerequisites }) => prerequisites));
  const patternVariables = [...targetVariables].filter(([target]) => target.includes('%'));
  return { makefile, commands, patterns, phony, patternVariables };
}
