import { once } from 'node:events';
import { statSync } from 'node:fs';
import { bash, ScriptedModel } from '../test/client/scripted-model.ts';
import { Workstation } from '../test/client/workstation.ts';
import { type Figure, median, percentile } from './measure.ts';

const ROUNDS = 15;

/** A second Stop hook, started with the runner's, stamps a file. The clock stops at the first byte of the result. */
export async function run(): Promise<Figure[]> {
  const stamp = { hooks: { Stop: [{ hooks: [{ type: 'command', command: ': > stopped' }] }] } };
  const box = new Workstation(await ScriptedModel.start(), { '~/.claude/settings.json': stamp });
  const printed: number[] = [];
  const exited: number[] = [];
  try {
    for (let round = 0; round < ROUNDS; round++) {
      box.model.script = [bash('ls'), 'Done.'];
      const { child, done } = box.launch('claude-afk', ['go']);
      const printedAt = await once(child.stdout, 'data').then(Date.now);
      const { code, stdout } = await done;
      if (code !== 0 || !JSON.parse(stdout).usage) throw new Error(`the run failed: ${stdout}`);
      const stoppedAt = statSync(box.path('stopped')).mtimeMs;
      printed.push(printedAt - stoppedAt);
      exited.push(Date.now() - stoppedAt);
    }
  } finally {
    await box.remove();
  }
  const ms = (value: number): string => `${value.toFixed(0)} ms`;
  return [
    { name: 'Stop to result printed, median', value: ms(median(printed)), goal: 'at most 100 ms' },
    { name: `Stop to result printed, worst of ${ROUNDS}`, value: ms(percentile(printed, 1)) },
    { name: 'Stop to exit with nothing left behind, median', value: ms(median(exited)) },
  ];
}
