import { packageRoot } from '../../installation.ts';
import { openTable } from '../../text/stored-table.ts';

/** What an argument is to its program. docs/effects.md describes each. */
export const ROLES = [
  'flag',
  'optional',
  'text',
  'pair',
  'read',
  'named-read',
  'named-write',
  'list',
  'write',
  'edit',
  'delete',
  'move',
  'destination',
  'target-folder',
  'link',
  'archive',
  'folder',
  'project',
  'filter',
  'revision',
  'data',
  'url',
  'host',
  'database',
  'task',
  'subtask',
  'command',
  'package',
  'module',
  'script',
  'program',
  'shell',
  'shell-words',
  'placeholder',
  'alter',
  'alter-flag',
  'setting',
  'nested',
  'code-file',
  'sed',
  'awk',
  'jq',
  'sql',
  'graphql',
  'python',
  'javascript',
  'perl',
  'patch',
  'code',
] as const;

export type Role = (typeof ROLES)[number];

export interface Option {
  role: Role;
  names: string[];
}

/** The part of a description that can depend on the options given. */
export interface Usage {
  /** The last role repeats. */
  operands?: Role[];
  last?: Role;
  /** Stands in when no operand has the repeating role. */
  otherwise?: string;
  recursive?: boolean;
  stdin?: Role;
  /** Files whose content it prints without being told, if they exist. */
  shows?: string[];
  /** It changes its working folder, which matters outside the project. */
  builds?: boolean;
  /** It writes back the operands that it reads. */
  edits?: boolean;
  /** It writes its `archive` rather than reading it. */
  packs?: boolean;
  /** It writes anywhere below its working folder. */
  unpacks?: boolean;
  /** It saves each URL in its working folder, under the URL's last segment. */
  downloads?: boolean;
}

export interface Program extends Usage {
  /** By each of their names. */
  options?: Record<string, Option>;
  global?: Record<string, Option>;
  /** The options that stand inside the values of its `nested` options. */
  nested?: Record<string, Option>;
  style?: 'gnu' | 'words' | 'tar' | 'find' | 'windows';
  forms?: (Usage & { when: string[] })[];
  /** A shipped program has, in their place, what their names start with in the table. */
  commands?: Record<string, Program> | string;
  aliases?: Record<string, string>;
  /** By the first character of an operand. */
  implies?: Record<string, string>;
  wrapper?: boolean;
  /** Where or as whom its inner command runs, if that is not the same as here. */
  runs?: 'as-another-user' | 'elsewhere';
  assignments?: boolean;
  appends?: boolean;
  tools?: boolean;
  /** A shipped description that a policy may replace with its own. */
  replaceable?: boolean;
}

/** The words that ask a program without a description for a report. */
export const REPORTS: string[] = 'status list ls ps info version help -h'.split(' ');

export type ProgramTable = Record<string, Program>;

/** Keys come from commands, so `constructor` must find nothing. */
export function entryOf<Value>(table: Record<string, Value> | undefined, key: string): Value | undefined {
  return table && Object.hasOwn(table, key) ? table[key] : undefined;
}

/** A stored table, so that a call parses only the programs that it uses. */
export const PROGRAMS_FILE: string = `${packageRoot}/dist/programs.bin`;

let lookUp: ((name: string) => unknown) | undefined;

export function shippedProgram(name: string): Program | undefined {
  lookUp ??= openTable(PROGRAMS_FILE);
  return lookUp(name) as Program | undefined;
}

export function subcommandOf({ commands }: Program, name: string): Program | undefined {
  if (typeof commands !== 'string') return entryOf(commands, name);
  return name.includes('/') ? undefined : shippedProgram(commands + name);
}
