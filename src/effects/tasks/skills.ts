import { posix } from 'node:path';
import type { Skill } from '../../core/action.ts';
import { expandGlob } from '../bash/glob.ts';
import { diskOf, resolvePath } from '../file-effects.ts';
import { pathAndFolders } from '../paths.ts';
import type { InnerStep } from '../programs/inner-step.ts';
import type { Site } from '../trace.ts';
import { diskText, labelOf, originOf, textAtHead, textAtStart } from './body-files.ts';
import { lineFinder } from './origin.ts';

const INLINE_COMMAND = /```![ \t]*\n([\s\S]*?)```|(?<![`\w])!`([^`]+)`/g;

/** The commands that the agent runs as it loads a skill, without a call of their own. */
export function skillSteps(skill: Skill, site: Site): InnerStep[] {
  const { trace, cwd } = site;
  const { home, root } = trace.world;
  const find = (pattern: string): string[] => {
    const starts = pattern[0] === '~' ? [home] : pattern[0] === '.' ? [...pathAndFolders(cwd), root] : ['/'];
    const reach = { disk: diskOf(trace), budget: trace.budget };
    const matches = (start: string): string[] => expandGlob(pattern.replace(/^~/, '.'), start, reach);
    return starts.flatMap((start) => matches(start).map((path) => resolvePath(path, start, trace)));
  };
  const hasName = (path: string): boolean => {
    const name = /^name:[ \t]*["']?([^\s"']+)/m.exec(textAtStart(path, 4096, trace))?.[1];
    return name === skill.name || name === skill.name.replace(/.*:/, '');
  };
  const paths = new Set([...skill.files.flatMap(find), ...skill.namedFiles.flatMap(find).filter(hasName)]);
  return [...paths].flatMap((path): InnerStep[] => {
    try {
      return commandsIn(path, skill, site);
    } catch (error) {
      return [{ kind: 'opaque', reason: (error as Error).message }];
    }
  });
}

function commandsIn(path: string, { name, args }: Skill, site: Site): InnerStep[] {
  const { trace, dialect } = site;
  const page = diskText(path, trace) ?? '';
  const found = [...page.matchAll(INLINE_COMMAND)];
  const committedPage = (found.length > 0 && textAtHead(path, trace)) || '';
  const lineAt = lineFinder(page);
  const words = args.split(/\s+/);
  return found.map(({ 0: whole, 1: block, 2: inline, index }) => {
    const written = block ?? inline ?? '';
    // The agent pastes the arguments into the text, so a command that takes any is as good as typed.
    const withArgs = written.replace(/\$ARGUMENTS\[(\d+)\]|\$(\d+)|\$ARGUMENTS/g, (spelled, at, short) =>
      spelled === '$ARGUMENTS' ? args : (words[Number(at ?? short)] ?? spelled),
    );
    const text = withArgs.replace(/\$\{\w+_SKILL_DIR\}/g, () => posix.dirname(path));
    const isCommitted = committedPage.includes(whole) && (withArgs === written || args === '');
    const links = [`${labelOf(path, trace)}:${lineAt(index) + 1}`];
    const source = { links, text, committed: isCommitted ? text : undefined, files: [path], key: path };
    const origin = originOf(source, { ...site, part: `/${name}` });
    return { kind: 'shell', text, dialect, environment: new Map(), origin };
  });
}
