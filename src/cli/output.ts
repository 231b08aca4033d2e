import { stripVTControlCharacters, styleText } from 'node:util';
import type { Verdict } from '../core/verdict.ts';

type Style = Parameters<typeof styleText>[0];

const VERDICT_STYLES: Record<Verdict, Style> = { allow: 'green', deny: 'red', 'ask-remote': 'yellow', pass: 'dim' };

/** Plain text in a pipe or under `NO_COLOR`. */
export function paint(style: Style, text: string, stream: NodeJS.WriteStream = process.stdout): string {
  return styleText(style, text, { stream, validateStream: true });
}

export function paintVerdict(verdict: Verdict, text: string = verdict): string {
  return paint(VERDICT_STYLES[verdict], text);
}

/** Prints lines as they are: pass users' text through `visible` first. */
export function print(...lines: string[]): void {
  process.stdout.write(lines.map((line) => `${line}\n`).join(''));
}

export function printJson(value: unknown): void {
  print(JSON.stringify(value, null, 2));
}

/** Lines with the columns aligned. Cells may be painted. */
export function table(rows: string[][], indent = ''): string[] {
  const length = (cell: string): number => stripVTControlCharacters(cell).length;
  const widths: number[] = [];
  for (const row of rows) {
    for (const [column, cell] of row.entries()) widths[column] = Math.max(widths[column] ?? 0, length(cell));
  }
  const pad = (cell: string, column: number): string => cell + ' '.repeat((widths[column] ?? 0) - length(cell));
  return rows.map((row) => (indent + row.map(pad).join('  ')).trimEnd());
}

/** `2025-03-14 09:30:00`, in the local zone. */
export function localTime(time: string | number): string {
  const date = new Date(time);
  if (Number.isNaN(date.getTime())) return '';
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 19).replace('T', ' ');
}

/** The closing section of a command's help. */
export function examples(...commands: string[]): string {
  return `\n${commands.length === 1 ? 'Example' : 'Examples'}:\n${commands.map((line) => `  ${line}`).join('\n')}`;
}

/** Asks a yes-or-no question. Undefined when there is no terminal to ask in. */
export async function confirm(message: string, suggested = false): Promise<boolean | undefined> {
  if (!process.stdin.isTTY) return undefined;
  const prompts = await import('@clack/prompts');
  return (await prompts.confirm({ message, initialValue: suggested })) === true;
}
