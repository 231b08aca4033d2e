import { join } from 'node:path';
import { parse } from 'jsonc-parser';
import type { StartPlace } from '../agent.ts';
import { projectRoot } from '../payload.ts';
import { copilotFolder, textAt } from './settings.ts';

/** The names of the MCP servers that are set up, which tell where a tool's own name starts. */
export function mcpServers(place: StartPlace): string[] {
  const root = projectRoot(place);
  const files = [
    join(copilotFolder(place), 'mcp-config.json'),
    join(root, '.mcp.json'),
    join(root, '.github/mcp.json'),
  ];
  const named = files.flatMap((path) => {
    const config = Object(parse(textAt(path).trimStart(), [], { allowTrailingComma: true }));
    return Object.keys(config.mcpServers ?? config);
  });
  return ['github-mcp-server', ...named];
}
