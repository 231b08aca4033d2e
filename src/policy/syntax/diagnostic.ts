import { shorten, visible } from '../../text/visible.ts';
import { UserError } from '../../user-error.ts';

export type DiagnosticCode =
  | 'unreadable'
  | 'limit'
  | 'yaml'
  | 'unknown-key'
  | 'bad-value'
  | 'bad-pattern'
  | 'bad-rule'
  | 'bad-test'
  | 'duplicate-id'
  | 'bad-extends';

/** Where something stands in a file. Lines and columns start at 1. */
export interface Span {
  line: number;
  column: number;
  length: number;
  /** The whole line. */
  excerpt: string;
}

export interface Diagnostic {
  code: DiagnosticCode;
  file: string;
  span?: Span;
  message: string;
  help?: string;
}

/** The keys and list positions that lead to a value in a document. */
export type KeyPath = readonly PropertyKey[];

/** A fault in a document that has not been given its line yet. */
export interface Fault extends Pick<Diagnostic, 'code' | 'message' | 'help'> {
  path: KeyPath;
  /** Point at the key, not its value. */
  atKey?: boolean;
}

/** For one file. More would not be read, and finding their lines takes time. */
export const MOST_FAULTS = 100;

const EXCERPT_WIDTH = 120;

/** With the excerpt, carets under the fault, and the help. `name` says how a file is shown. */
export function formatDiagnostic(diagnostic: Diagnostic, name: (file: string) => string = (file) => file): string {
  const { code, file, span, message, help } = diagnostic;
  const gutter = ' '.repeat(String(span?.line ?? '').length);
  const lines = [
    `error[${code}]: ${message}`,
    `${gutter}--> ${name(file)}${span ? `:${span.line}:${span.column}` : ''}`,
  ];
  if (span) {
    const skipped = span.column > EXCERPT_WIDTH - 20 ? span.column - 20 : 0;
    const excerpt = shorten(span.excerpt.slice(skipped), EXCERPT_WIDTH).replaceAll('\t', '→');
    const start = span.column - 1 - skipped;
    const carets = '^'.repeat(Math.max(1, Math.min(span.length, excerpt.length - start)));
    lines.push(`${span.line} | ${excerpt}`, `${gutter} | ${' '.repeat(start)}${carets}`);
  }
  if (help) lines.push(`${gutter} = help: ${help}`);
  return visible(lines.join('\n'));
}

/** On one line, with no excerpt. */
export function summariseDiagnostic({ file, span, message }: Diagnostic): string {
  return `${file}${span ? `:${span.line}` : ''} does not load: ${message}`;
}

/** Thrown where a policy has to load for the work to make sense. */
export class PolicyError extends UserError {
  constructor(
    readonly diagnostics: Diagnostic[],
    name?: (file: string) => string,
  ) {
    super(['the policy does not load', ...diagnostics.map((each) => formatDiagnostic(each, name))].join('\n\n'));
  }
}

/** Thrown by the pattern parsers, which do not know where their text came from. */
export class PatternError extends Error {
  constructor(
    message: string,
    readonly help?: string,
  ) {
    super(message);
  }
}
