import type { Effect, RunEffect } from '../../core/effect.ts';
import type { World } from '../../effects/world.ts';
import { shellQuote } from '../../text/shell-quote.ts';

const CHECKS = /^(?:tests?|lint|check|typecheck)(?:[:_-][\w:-]*)?$/;

const RUNNERS: [files: string[], command: string][] = [
  [['package.json'], 'npm run'],
  [['composer.json'], 'composer run'],
  [['Makefile', 'makefile', 'GNUmakefile'], 'make'],
  [['justfile', 'Justfile', '.justfile'], 'just'],
  [['Taskfile.yml', 'Taskfile.yaml', 'taskfile.yml'], 'task'],
  [['mise.toml', '.mise.toml'], 'mise run'],
];

/** An option that gives an interpreter code, or a word that leads out of the project. */
const GOES_FURTHER = /^(?:-[ecx]|--(?:eval|exec\w*|command|cmd))(?:=|$)|(?:^|=)[~/]|(?:^|[=/])\.\.(?:\/|$)|:\/\/|\0/;

/** Whether the project's committed test or lint tasks run this program, with the same subcommands. */
export function isRunByChecks(run: RunEffect, world: World, effectsOfLine: (line: string) => Effect[]): boolean {
  const { files, cwd, root } = world;
  const commands = [...new Set([cwd, root])].flatMap((folder) =>
    RUNNERS.flatMap(([names, runner]) => {
      const text = names.map((name) => files.committed?.(files.realPath(`${folder}/${name}`)) ?? '').join('\n');
      const tasks = new Set(
        text.match(/(?<=^|[\s".{,])[\w:-]*\w(?="?(?::| .*:|\]| =))/gm)?.filter((name) => CHECKS.test(name)),
      );
      return [...tasks].map((task) => `(cd ${shellQuote(folder)} && ${runner} ${task})`);
    }),
  );
  const subcommandsOf = ({ args }: RunEffect): string => {
    const isSubcommand = (arg: string): boolean => /^[a-z][a-z:-]*$/.test(arg) && !files.kindOf(`${cwd}/${arg}`);
    return args.filter(isSubcommand).slice(0, 2).join(' ');
  };
  return effectsOfLine(commands.join('\n')).some(
    (used) =>
      used.kind === 'run' &&
      used.body === 'committed' &&
      used.name === run.name &&
      subcommandsOf(used) === subcommandsOf(run) &&
      (used.args.join() === run.args.join() || !run.args.some((arg) => GOES_FURTHER.test(arg))),
  );
}
