import { AGENT_NAMES, type AgentName } from '../src/agents/agent.ts';
import { recorded } from '../test/agents/recorded.ts';
import { callPayload } from '../test/support/installed-hook.ts';
import { Sandbox } from '../test/support/sandbox.ts';
import { BARE_NODE, installGate, runHook, shellCall } from './hook-runs.ts';
import { type Figure, race } from './measure.ts';

const [WARM_UP_ROUNDS, ROUNDS] = [3, 7];
const SCALES = [1, 10];

type Call = (box: Sandbox, agent: AgentName, scale: number) => object;

const lines = (count: number, line: (n: number) => string): string =>
  Array.from({ length: count }, (_, n) => `${line(n)}\n`).join('');

const source = (count: number): string => lines(count, (n) => `export const total${n} = round(price * ${n}, 'cents');`);

const shell =
  (command: (scale: number) => string): Call =>
  (box, agent, scale) =>
    shellCall(box, command(scale), agent);

/** Claude Code and Gemini CLI have no tool for patches, so they get the text as one new file. */
const patch: Call = (box, agent, scale) => {
  const files = lines(
    5 * scale,
    (n) =>
      `*** Add File: src/new${n}.ts\n${source(60)
        .replace(/^(?=.)/gm, '+')
        .trim()}`,
  );
  const text = `*** Begin Patch\n${files}*** End Patch\n`;
  const write = { file_path: box.path('src/new.ts'), content: source(300 * scale) };
  if (agent === 'claude') return callPayload(box, 'Write', write);
  const [name, changes] = {
    codex: ['codex-PreToolUse-apply_patch', { tool_input: { command: text } }] as const,
    gemini: ['gemini-BeforeTool-write_file', { tool_input: write }] as const,
    copilot: ['copilot-preToolUse-apply_patch', { toolArgs: text }] as const,
    opencode: ['opencode-tool.execute.before-apply_patch', { args: { patchText: text } }] as const,
  }[agent];
  return JSON.parse(recorded(name, changes, box));
};

const CALLS: Record<string, Call> = {
  'a script of 20 lines': shell((scale) => `bash scripts/check${scale}.sh`),
  'deleting 50 committed files': shell((scale) => `rm -r old${scale}`),
  'deleting a 100 KB database, with its copy': shell((scale) => `rm app${scale}.db`),
  'a search of 50 files': shell((scale) => `grep -rn total old${scale}`),
  'staging 10 new files': shell((scale) => `git add fresh${scale}`),
  'writing 300 lines': patch,
};

function fillProject(box: Sandbox): void {
  for (const scale of SCALES) {
    const steps = lines(10 * scale, (n) => `echo "part ${n}"\nnpx vitest run test/part${n}`);
    box.write(`scripts/check${scale}.sh`, `set -eu\n${steps}`);
    for (let n = 0; n < 50 * scale; n++) box.write(`old${scale}/f${n}.ts`, source(40));
  }
  box.git('add', '--all');
  box.git('commit', '--quiet', '--message=Start');
  for (const scale of SCALES) {
    box.write(`app${scale}.db`, 'row\n'.repeat(25_000 * scale));
    for (let n = 0; n < 10 * scale; n++) box.write(`fresh${scale}/f${n}.ts`, source(40));
  }
}

/** Each feature through each agent's hook, at a usual size and at ten times it. */
export async function run(): Promise<Figure[]> {
  const box = new Sandbox({ 'afk.policy.yaml': 'extends: [afk:recommended]\n', '.gitignore': '*.db\n' });
  try {
    fillProject(box);
    const contenders: Record<string, () => void> = { node: () => runHook(box, BARE_NODE) };
    for (const agent of AGENT_NAMES) {
      const gate = await installGate(box, agent);
      for (const [name, call] of Object.entries(CALLS)) {
        for (const scale of SCALES)
          contenders[`${name} ${agent} ${scale}`] = () => runHook(box, gate, call(box, agent, scale));
      }
    }
    await race(WARM_UP_ROUNDS, contenders);
    // An allow is silence for some agents, so the log shows that each call was judged to the end.
    const logged = box.read('~/.afk/audit.jsonl').match(/"verdict":"allow"/g)?.length;
    const calls = WARM_UP_ROUNDS * (Object.keys(contenders).length - 1);
    if (logged !== calls) throw new Error(`${logged} of ${calls} calls were allowed`);
    const time = await race(ROUNDS, contenders);
    const ratios = (name: string, scale: number): string =>
      AGENT_NAMES.map((agent) => (time[`${name} ${agent} ${scale}`] / time.node).toFixed(2)).join('  ');
    return [
      { name: 'x node', value: AGENT_NAMES.join('  ') },
      ...Object.keys(CALLS).flatMap((name) =>
        SCALES.map((scale) => ({ name: scale === 1 ? name : `  ${scale} times that`, value: ratios(name, scale) })),
      ),
    ];
  } finally {
    await box.remove();
  }
}
