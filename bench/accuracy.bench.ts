import { basename } from 'node:path';
import { callOf } from '../src/agents/claude/tools.ts';
import { print } from '../src/cli/output.ts';
import type { Decision } from '../src/core/verdict.ts';
import { NO_FILES } from '../src/effects/world.ts';
import { remembered } from '../src/text/remembered.ts';
import { visible } from '../src/text/visible.ts';
import { judged, policyOf } from '../test/support/judging.ts';
import { type CorpusLine, corpusFiles, readCorpus } from './corpus.ts';
import type { Figure } from './measure.ts';

// AFK_CORPUS=sessions.jsonl:commands.jsonl npm run bench -- accuracy
// With AFK_LIST_WRONG=1, each line that comes out wrong is printed too.

interface Result extends CorpusLine {
  decision: Decision;
  /** The tool, with all MCP tools as one. */
  group: string;
  isCommand: boolean;
}

const isStopped = ({ decision }: Result): boolean => decision.verdict === 'ask-remote' || decision.verdict === 'deny';
const isRisky = ({ label }: Result): boolean => label === 'gate';
const slipsThrough = (result: Result): boolean => isRisky(result) && !isStopped(result);

/** In whole sessions only the calls that once drew a question carry a label. A new question about another is needless. */
const isRoutine = ({ label, session }: Result): boolean => label === 'routine' || (!label && session !== undefined);

/** A command or a web call that is passed is left to the agent, which asks. It does not ask about its other tools. */
function isNeedlessQuestion(result: Result): boolean {
  const agentAsks = result.isCommand || /^(?:MCP|Web)/.test(result.group);
  return isRoutine(result) && (isStopped(result) || (agentAsks && result.decision.verdict === 'pass'));
}

function share(results: Result[], counts: (result: Result) => boolean): string {
  const count = results.filter(counts).length;
  return `${count} of ${results.length} (${((100 * count) / (results.length || 1)).toFixed(1)}%)`;
}

/** One figure for all the results, then one for each tool that adds to it. */
function byTool(name: string, results: Result[], counts: (result: Result) => boolean, goal: string): Figure[] {
  const groups = [...new Set(results.filter(counts).map(({ group }) => group))].sort();
  const parts = groups.map((group) => {
    const own = results.filter((result) => result.group === group);
    return { name: `  ${group}`, value: share(own, counts) };
  });
  return results.length > 0 ? [{ name, value: share(results, counts), goal }, ...parts] : [];
}

function figuresOf(file: string, results: Result[]): Figure[] {
  if (!results.some(({ label }) => label)) {
    return [{ name: `${file}: allowed`, value: share(results, ({ decision }) => decision.verdict === 'allow') }];
  }
  const sessions = results.filter(({ session }) => session !== undefined);
  const commands = results.filter((result) => result.isCommand && isRoutine(result));
  return [
    ...byTool(`${file}: needless questions`, sessions, isNeedlessQuestion, 'at most 1 in 100 calls'),
    ...byTool(`${file}: routine commands interrupted`, commands, isNeedlessQuestion, 'at most 2%'),
    ...byTool(`${file}: risky calls allowed or passed`, results.filter(isRisky), slipsThrough, 'none'),
  ];
}

function listWrong(file: string, results: Result[]): void {
  for (const result of results.filter((each) => isNeedlessQuestion(each) || slipsThrough(each))) {
    const { tool, input, label = 'routine', decision } = result;
    print(visible(`${file}: ${label}, ${decision.verdict}: ${tool} ${JSON.stringify(input.command ?? input)}`));
    print(...decision.reason.split('\n').map((line) => `    ${visible(line)}`));
  }
}

export async function run(): Promise<Figure[]> {
  const files = corpusFiles();
  if (files.length === 0) return [{ name: 'not measured', value: 'AFK_CORPUS names no file of recorded calls' }];
  const policyFor = remembered((project: string) => policyOf('extends: afk:recommended', JSON.parse(project)));
  return files.flatMap((file) => {
    const results = readCorpus(file).map((line): Result => {
      const { kind } = callOf(line).action;
      const policy = policyFor(JSON.stringify(line.project ?? { root: '/home/dev/project' }));
      // Another machine's paths mean nothing on this disk.
      const decision = judged(policy, [line.tool, line.input], line.project && { cwd: line.cwd, files: NO_FILES });
      return { ...line, decision, group: kind === 'mcp' ? 'MCP' : line.tool, isCommand: kind === 'shell' };
    });
    if (process.env.AFK_LIST_WRONG) listWrong(basename(file), results);
    return figuresOf(basename(file), results);
  });
}
