import { posix } from 'node:path';
import { type Effect, type RunEffect, UNKNOWN } from '../../core/effect.ts';
import { plural } from '../../text/visible.ts';
import { code, runsIn, type Scene } from './scene.ts';

const MOST_NAMED = 12;

/** A program and the words after which it names the packages to install. */
const INSTALLS =
  /^(?:(?:npm|pnpm|yarn|bun|deno|pip3?|pipx|pipenv|uv|poetry|pdm|rye|pixi|cargo|bundle|gem|brew|apt|apt-get|dnf|apk|expo)(?: pip| tool| global)? (?:install|add)|go (?:get|install)|composer require|dotnet add(?: \S+)? package|(?:dart|flutter) pub add) /;

/** The operand after one of these is its value, whether or not the program's description says so. */
const TAKES_A_VALUE =
  /^(?:-[rcF]|--(?:group|extra|optional|features|version|source|registry|tag|git|path|branch|rev|python|package|filter|workspace|index-url|extra-index-url))$/;

/** The packages that an install adds, without the options around them. */
export function packageFacts({ asked, effects }: Scene): string[] {
  const names = [
    ...new Set(
      runsIn(asked).flatMap((run) =>
        run.implied?.kind === 'package' ? appended(run.implied.manifest, effects) : namedBy(run),
      ),
    ),
  ];
  if (names.length === 0) return [];
  const rest = names.length > MOST_NAMED ? ` and ${names.length - MOST_NAMED} more` : '';
  return [`Installs ${plural(names.length, 'package')}: ${code(names.slice(0, MOST_NAMED).join(' '))}${rest}.`];
}

function namedBy({ program, operands, args }: RunEffect): string[] {
  const lead = INSTALLS.exec([program, ...operands].join(' '))?.[0];
  const given = lead ? operands.slice(lead.split(' ').length - 2) : [];
  return given.filter((name) => !/^\.(?:\[|$)/.test(name) && !TAKES_A_VALUE.test(args[args.indexOf(name) - 1] ?? ''));
}

/** The lines that the call adds to a list such as `requirements.txt`. */
function appended(manifest: string, effects: Effect[]): string[] {
  const texts = effects.flatMap((effect) =>
    effect.kind === 'write' && effect.path.endsWith('.txt') && posix.basename(effect.path) === posix.basename(manifest)
      ? (effect.text ?? [])
      : [],
  );
  return texts.flatMap((text) => text.split('\n')).filter((line) => /^\w/.test(line) && !line.includes(UNKNOWN));
}
