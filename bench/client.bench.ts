import { bash, ScriptedModel } from '../test/client/scripted-model.ts';
import { Workstation } from '../test/client/workstation.ts';
import { type Figure, median } from './measure.ts';

const CALLS = 100;
const ROUNDS = 5;
const INSTALLS = { 'no hook': undefined, 'default hook': ['install'], 'resident hook': ['install', '--resident'] };

/** Both Claude Code and the baseline allow these, so every contender runs the same commands. */
const COMMANDS = ['ls', 'ls -la | head -5', 'cat notes.txt', 'grep -n one notes.txt', 'head -1 notes.txt && ls'];

/** Median milliseconds between requests to the model, in `claude -p`: every hook of a call falls in between. */
async function timePerCall(box: Workstation): Promise<number> {
  const times: number[] = [];
  box.model.requests.length = 0;
  box.model.script = Array.from({ length: CALLS + 1 }, (_, index) => () => {
    times.push(performance.now());
    return index < CALLS ? bash(COMMANDS[index % COMMANDS.length] ?? '') : 'Done.';
  });
  await box.print();
  const ran = box.model.results.filter(({ isError }) => !isError).length;
  if (ran !== CALLS) throw new Error(`only ${ran} of ${CALLS} calls ran`);
  return median(times.slice(1).map((time, index) => time - (times[index] ?? time)));
}

export async function run(): Promise<Figure[]> {
  const contenders: { name: string; box: Workstation; samples: number[] }[] = [];
  try {
    for (const [name, install] of Object.entries(INSTALLS)) {
      const box = new Workstation(await ScriptedModel.start(), { 'notes.txt': 'one\ntwo\n' });
      contenders.push({ name, box, samples: [] });
      const failed = install && (await box.afk(install)).stderr;
      if (failed) throw new Error(failed);
    }
    for (let round = 0; round < ROUNDS; round++) {
      for (const { box, samples } of contenders) samples.push(await timePerCall(box));
    }
  } finally {
    for (const { box } of contenders) await box.remove();
  }
  const floor = median(contenders[0]?.samples ?? []);
  return contenders.map(({ name, samples }, index) => {
    const added = index > 0 ? `, ${(median(samples) - floor).toFixed(1)} ms added` : '';
    return { name: `a Bash call in Claude Code, ${name}`, value: `${median(samples).toFixed(1)} ms${added}` };
  });
}
