import { optionalText } from '../claude/payload.ts';
import type { ToolCall } from '../effects/effect.ts';
import { visibleLine } from '../text/visible.ts';

/** A call on one line, such as `Bash npm test`. */
export function callLine({ tool, input }: ToolCall, width?: number): string {
  // An MCP tool's arguments may have the same names, and all of them matter.
  const main = tool.startsWith('mcp__')
    ? undefined
    : (input.command ?? input.file_path ?? input.notebook_path ?? input.url);
  return visibleLine(`${tool} ${optionalText(main) ?? JSON.stringify(input)}`, width);
}
