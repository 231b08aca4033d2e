import type { Caseless, FileEffect, Implication } from '../../core/effect.ts';
import type { Dialect, SimpleCommand } from '../bash/listener.ts';
import type { InlineCode } from '../code/inline-code.ts';
import type { BodyOrigin } from '../tasks/origin.ts';
import type { Site } from '../trace.ts';

/** How much afk could read of a task or a script. */
export interface Coverage {
  /** The steps are all that the program does, as for a new script. It needs no allow of its own. */
  isWholeProgram?: boolean;
  /** Every task or script that the command names was read to its end. */
  bodyRead?: boolean;
  /** It has new code in another language, which was only searched. */
  searchedCode?: boolean;
}

export type Invocation = Pick<SimpleCommand, 'words' | 'environment' | 'input' | 'globbed'> & {
  /** Set for a file that was given to an interpreter. */
  script?: Coverage;
  caseless?: Caseless;
};

export interface ShellText extends Pick<Invocation, 'environment' | 'input'> {
  text: string;
  dialect: Dialect | 'powershell' | 'cmd';
  /** `$0` and the positional parameters. */
  args?: string[];
  origin?: BodyOrigin;
  /** It runs in the shell that names it. */
  sourced?: boolean;
}

/** One thing that a command has done for it. `at` is how its site differs from the command's. */
export type InnerStep = { at?: Partial<Site> } & (
  | { kind: 'command'; invocation: Invocation }
  | ({ kind: 'shell' } & ShellText)
  | { kind: 'code'; code: InlineCode }
  | { kind: FileEffect['kind']; path: string; recursive?: boolean; replaces?: boolean }
  | { kind: 'implied'; implied: Implication }
  | { kind: 'hidden' | 'opaque'; reason: string }
);

/** What a program that is a task runner or a script has inside. */
export interface Body extends Coverage {
  steps: InnerStep[];
  /** The command that it is given runs in each of these, as after `pnpm -r exec`. */
  folders?: string[];
}
