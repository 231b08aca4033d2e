/** Where a word or a string starts and ends in the script. */
type Stretch = [start: number, end: number];

export interface ScriptBlock {
  kind: 'block';
  parameters: { name: string; isSwitch: boolean; fallback?: Syntax }[];
  body: Syntax;
  source: string;
}

/** `-Name`, `-Name:value` or a value. */
export interface CommandElement {
  parameter?: string;
  value?: Syntax;
  at?: Stretch;
}

export interface Command {
  kind: 'command';
  name: Syntax;
  elements: CommandElement[];
  source: string;
}

export interface Member {
  kind: 'member';
  target: Syntax;
  name: Syntax;
  isStatic: boolean;
  /** Set for a call. */
  args?: Syntax[];
  source: string;
}

export interface PipelineStage {
  node: Syntax;
  redirects: { operator: string; target: Syntax }[];
  source: string;
}

/** PowerShell as far as its effects go. Statements that differ only in how they choose or repeat share a kind. */
export type Syntax =
  | { kind: 'text'; text: string; bare?: boolean; at?: Stretch }
  | { kind: 'interpolation'; parts: Syntax[]; at?: Stretch }
  /** The name is in lower case, with its drive and without its scope. */
  | { kind: 'variable'; name: string; splat?: boolean }
  | { kind: 'list' | 'sequence'; items: Syntax[] }
  | { kind: 'table'; entries: [key: Syntax, value: Syntax][] }
  | { kind: 'type'; name: string }
  | { kind: 'cast'; type: string; operand: Syntax }
  | { kind: 'index'; target: Syntax; index: Syntax }
  | { kind: 'operation'; operator: string; operands: Syntax[] }
  | { kind: 'assignment'; target: Syntax; operator: string; value: Syntax }
  | { kind: 'pipeline'; stages: PipelineStage[]; background?: boolean }
  | { kind: 'chain'; first: Syntax; rest: { operator: string; node: Syntax }[] }
  /** `if` and `try`: any of the bodies may run, or a part of one. */
  | { kind: 'choice'; branches: { test?: Syntax; body: Syntax }[] }
  | { kind: 'loop'; variable?: string; over?: Syntax; body: Syntax }
  | { kind: 'function'; name: string; block: ScriptBlock }
  | { kind: 'unreadable'; reason: string; source: string; refusal?: RefusedFor }
  | ScriptBlock
  | Command
  | Member;

/** A fault that is no gap in afk's parser: a quote left open, or Bash's syntax. PowerShell runs no part of the text. */
export type RefusedFor = 'quote' | 'bash';

export const sequence = (...items: Syntax[]): Syntax => ({ kind: 'sequence', items });

/** Code that may be skipped, or stop half-way. */
export const maybe = (body: Syntax): Syntax => ({ kind: 'choice', branches: [{ body }] });
