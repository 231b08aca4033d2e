import type { Command } from 'commander';
import { programFor } from '../src/cli/main.ts';

export const COMMANDS_PAGE = 'docs/commands.md';

const MARKER = '<!-- The rest of this page is written by `npm run generate`. -->';

function rowsOf(command: Command, path: string): string[] {
  const inner = command.commands.flatMap((each) => rowsOf(each, `${path} ${each.name()}`));
  if (inner.length > 0) return inner;
  const code = (text: string): string => `\`${text}\``;
  const usage = `${path} ${command.usage().replace('[options]', '').trim()}`.trim();
  const options = command.options.filter(({ hidden }) => !hidden).map(({ flags }) => code(flags.replace(/^-\w, /, '')));
  const cells = [code(usage), command.description(), options.join(' ')];
  return [`| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`];
}

/** The page, with its table written afresh from the commands themselves. */
export async function withCommandTable(page: string): Promise<string> {
  const rows = rowsOf(await programFor(['--help']), 'afk');
  return [page.split(MARKER)[0] + MARKER, '', '| Command | Does | Options |', '|---|---|---|', ...rows, ''].join('\n');
}
