import type { Skill, ToolCall } from '../../core/action.ts';
import { escapeGlob } from '../../effects/bash/glob.ts';
import { canonicalPath, hostPlatform } from '../../effects/paths.ts';

/** The skill or slash command that a call loads, with the places where Claude Code looks for it. */
export function skillOf(tool: string, input: ToolCall['input'], configDir: string): Skill | undefined {
  const line = tool === 'Skill' ? `${input.skill} ${input.args ?? ''}` : tool === 'SlashCommand' ? input.command : '';
  const [, name, args = ''] = /^\s*\/?(\S+)\s*(.*)/s.exec(String(line)) ?? [];
  if (!name) return undefined;
  const config = configDir[0] === '~' ? configDir : escapeGlob(canonicalPath(configDir, '/', hostPlatform));
  const parts = escapeGlob(name).split(':');
  const [plugin, ...inPlugin] = parts.length > 1 ? parts : ['*', ...parts];
  const plugins = [`cache/*/${plugin}/*`, `marketplaces/*/plugins/${plugin}`].map(
    (path) => `${config}/plugins/${path}`,
  );
  const places = [
    ...['./.claude', config].map((folder) => ({ folder, path: parts.join('/') })),
    ...plugins.map((folder) => ({ folder, path: inPlugin.join('/') })),
  ];
  return {
    name,
    args,
    files: places.flatMap(({ folder, path }) =>
      [`skills/${path}/SKILL.md`, `commands/${path}.md`, `commands/*/${path}.md`].map((file) => `${folder}/${file}`),
    ),
    namedFiles: places.map(({ folder }) => `${folder}/skills/*/SKILL.md`),
  };
}
