import type { RefusedFor } from './tree.ts';

/** PowerShell takes typographic quotes and dashes for the plain ones. */
export const SINGLE = "'\u2018\u2019\u201a\u201b";
export const DOUBLE = '"\u201c\u201d\u201e';
/** In a pattern's brackets, this goes last. */
export const DASH = '\u2013\u2014\u2015-';

const SPACE = /(?:[^\S\r\n]|\x85|`\r\n|`\s|<#.*?#>|#[^\r\n]*)/sy;
const DEEPEST = 150;

/** The text is not PowerShell, or not a form of it that afk knows. */
export class SyntaxFault extends Error {
  refusal?: RefusedFor;
}

/**
 * A position in a text. Every pattern that it is given must be sticky. The hook starts cold, and compiling a pattern costs
 * more than using it, so a look at the next character comes first wherever that will do.
 */
export class Scanner {
  protected readonly text: string;
  protected at = 0;
  private depth = 0;

  constructor(text: string) {
    this.text = text;
  }

  protected sees(pattern: RegExp): boolean {
    pattern.lastIndex = this.at;
    return pattern.test(this.text);
  }

  protected seesOneOf(characters: string): boolean {
    return this.at < this.text.length && characters.includes(this.text.charAt(this.at));
  }

  protected endsOrSeesOneOf(characters: string): boolean {
    return characters.includes(this.text.charAt(this.at));
  }

  protected take(pattern: RegExp): string | undefined {
    if (!this.sees(pattern)) return undefined;
    const start = this.at;
    this.at = pattern.lastIndex;
    return this.text.slice(start, this.at);
  }

  protected takeText(text: string): boolean {
    const found = this.text.startsWith(text, this.at);
    if (found) this.at += text.length;
    return found;
  }

  /** Skips blanks, comments and continued lines. */
  protected space(): void {
    while (this.take(SPACE));
    if (this.text.startsWith('<#', this.at)) this.fail('a comment is not closed');
  }

  protected lines(): void {
    do this.space();
    while (this.takeText('\n') || this.takeText('\r'));
  }

  /** Takes what the pattern matches, on this line or a later one. Otherwise it stays where it was. */
  protected takeAfterLines(pattern: RegExp): string | undefined {
    const start = this.at;
    this.lines();
    const found = this.take(pattern);
    if (found === undefined) this.at = start;
    return found;
  }

  protected expect(text: string): void {
    this.lines();
    if (!this.takeText(text)) this.fail(`\`${text}\` is missing`);
  }

  protected since(start: number): string {
    return this.text.slice(start, this.at).trim();
  }

  protected deeper<Result>(work: () => Result): Result {
    this.checkDepth(++this.depth);
    const result = work();
    this.depth--;
    return result;
  }

  protected checkDepth(depth: number): void {
    if (depth > DEEPEST) this.fail('it is nested too deeply');
  }

  protected fail(what = 'unexpected text', refusal?: RefusedFor): never {
    const fault = new SyntaxFault(`${what} on line ${this.text.slice(0, this.at).split('\n').length}`);
    fault.refusal = refusal;
    throw fault;
  }
}
