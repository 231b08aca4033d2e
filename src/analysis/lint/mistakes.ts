import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { readArguments } from '../../effects/programs/arguments.ts';
import { shippedProgram } from '../../effects/programs/program.ts';
import { listedPaths, splitAtCommas, withoutColonStar } from '../../policy/syntax/patterns/spellings.ts';
import type { Pattern } from '../patterns.ts';
import type { LintFinding } from './lint-finding.ts';

/** What a pattern does as it is written, and the patterns that were probably meant, under another key if need be. */
type Mistake = [effect: string, meant: string[], key?: Pattern['key']];

/** After these words a colon is part of a task's name, as in `npm run test:*`. */
const BEFORE_TASK =
  /(?:^|[ /])(?:run|run-script|task|artisan|console|rake|rails|yarn|pnpm|bun|composer|gradlew?|mvnw?|nx|turbo|mise|just|make|grunt|gulp|heroku|sfdx|pull|magento|drush) (?:\S+ )*\S+$/;

/** With no arguments these print every variable, so a rule on the bare name is meant. */
const LISTS_VARIABLES = ['env', 'printenv', 'set', 'export', 'declare', 'typeset'];

/** A deny that names one of these misses the same tool when it is started in another way. */
const LAUNCHER =
  /^(?:npx|bunx|(?:pnpm|npm|bundle) exec|(?:pnpm|yarn) dlx|(?:uv|poetry|pipenv) run|php|python3?(?: -m)?) (?=[\w./@]\S* \w)/;

/** These subcommands are of no use without something to act on. */
const NEEDS_OBJECT = /^(?:delete|rm|rmi|remove|uninstall|exec|drop|kill)$/;

/** In a regular expression: `\| *sh`, `\|\s*(ba)?sh`. */
const PIPE_TO_SHELL = /\\\|(?:\\s|[ *+])*(?:\((?:\?:)?)?(?:ba\)\?|ba|z)?sh\b/;

/** Patterns that load, and miss what they were plainly written for. `root` is the project's. */
export function mistakesIn(patterns: Pattern[], root: string): LintFinding[] {
  return patterns.flatMap((pattern) => {
    const { rule, key, text } = pattern;
    const mistake = key === 'command' ? commandMistake(pattern, patterns) : otherMistake(pattern, root);
    if (!mistake) return [];
    const [effect, meant, meantKey = key] = mistake;
    const value = meant.map((each) => JSON.stringify(each)).join(', ');
    const help = `write \`${meantKey}: ${meant.length > 1 ? `[${value}]` : value}\``;
    return { code: 'misses', rule: rule.label, message: `\`${text}\` ${effect}`, help };
  });
}

function commandMistake({ rule, text, matchers }: Pattern, siblings: Pattern[]): Mistake | undefined {
  const restricts = rule.label.action !== 'allow';
  const unquoted = text.replace(/"(?:\\.|[^"\\])*"|'[^']*'/g, '""');
  const prefix = withoutColonStar(text);
  if (prefix && !restricts && !BEFORE_TASK.test(text)) return ['only matches a word with a colon in it', [prefix]];
  if (/\{[^{}]*,\s/.test(unquoted)) {
    return ['has a space between braces, which splits the word', [text.replace(/,\s+(?=[^{}]*\})/g, ',')]];
  }
  if (/,\s/.test(unquoted)) return ['is one command with a comma in it', splitAtCommas(text)];
  if (/^(["'])[^/"']+ [^"']*\1$/.test(text)) return ['is quoted twice, so it is one word', [text.slice(1, -1)]];
  if (
    /^\^|\S\$$|^(?:git (?!add)|npm |docker |kubectl |terraform ).* ?\.[*+]$/.test(unquoted) &&
    !/\/|\.\w+\.\*$/.test(text)
  ) {
    return ['is not read as a regular expression', [text.replace(/^\^|\$$/g, '').replace(/ ?\.[*+]/g, ' *')]];
  }
  const placeholder = / (?:…|\.\.\.|\$(?!\{?HOME\b)\{?[A-Za-z_]\w*\}?)(?= |$)/g;
  if (placeholder.test(unquoted)) {
    return ['holds a placeholder, which only matches itself', [text.replace(placeholder, ' *')]];
  }
  const inBrackets = /(?<=^| )\[([\w-]+(?:,[\w-]+)+)\](?= |$)/g;
  if (inBrackets.test(unquoted))
    return ['holds brackets, which only match themselves', [text.replace(inBrackets, '{$1}')]];
  return restricts ? narrownessMistake({ text, matchers }, siblings) : undefined;
}

/** A deny or an ask that stops less than its writer takes it to. */
function narrownessMistake(
  { text, matchers: [matcher] }: Pick<Pattern, 'text' | 'matchers'>,
  siblings: Pattern[],
): Mistake | undefined {
  const [, phrase] = /^\*((?:[\w-]+ )+[\w-]+|-[\w-]+)\*$/.exec(text) ?? [];
  if (phrase) return ["is matched word by word from the program's name, and not searched for", [phrase], 'regex'];
  const unlaunched = text.replace(LAUNCHER, '');
  if (unlaunched !== text && !siblings.some((other) => other.text === unlaunched)) {
    return ['stops that tool only when it is started in this way', [unlaunched]];
  }
  if (matcher?.kind !== 'command' || siblings.some((other) => other.text.startsWith(`${text} `))) return undefined;
  const [name, ...words] = [matcher.program, ...matcher.words].filter((word) => typeof word === 'string');
  const program = words.length === matcher.words.length && name && shippedProgram(name);
  if (!program || LISTS_VARIABLES.includes(name)) return undefined;
  const { usage, operands, subcommands } = readArguments(program, words, () => false);
  const takesOperands = (usage.operands ?? usage.implies) && operands.length === subcommands.length;
  const needsOperands = takesOperands || NEEDS_OBJECT.test(words.at(-1) ?? '');
  return needsOperands ? ['stops the command only when it has no further arguments', [`${text} *`]] : undefined;
}

function otherMistake({ rule, key, text, matchers }: Pattern, root: string): Mistake | undefined {
  if (key === 'push') {
    const [, branch] = /^(?:origin|upstream)[/:](.+)/.exec(text) ?? [];
    return branch ? ["is taken for a branch's whole name, with no remote in it", [branch]] : undefined;
  }
  if (key === 'regex') {
    const [, inner] = /^\/(\^.*|.*\$|[^/]* [^/]*)\/[gi]*$/.exec(text) ?? [];
    if (inner) return ['also needs the slashes to be in the command', [inner]];
    if (PIPE_TO_SHELL.test(text)) {
      return ['is tried on one command at a time, so it never sees a pipe', ['eval shell'], 'command'];
    }
    const [, path] = /^(?:\.\*)?>>?\??(?:\\s| )[*+]?([/~][\w./-]+)/.exec(text) ?? [];
    return path ? ['is tried on a command without its redirects', [path], 'write'] : undefined;
  }
  if (key === 'match' || matchers[0]?.kind !== 'path') return undefined;
  const paths = listedPaths(text);
  // A deny or an ask is already compiled with each of these paths.
  const isSplit = rule.label.action !== 'allow' && paths !== undefined;
  const listed = paths ?? (/, /.test(text) && !text.includes('/') ? splitAtCommas(text) : []);
  if (listed.length > 1 && !isSplit) return ['is one path, and no list', listed];
  const alternatives = /(?<=\.)\((\w+(?:\|\w+)+)\)$/;
  if (alternatives.test(text)) {
    const meant = text.replace(alternatives, (_, list: string) => `{${list.replaceAll('|', ',')}}`);
    return ['is not read as a regular expression', [meant]];
  }
  if (/\/\*\*[.\w]/.test(text))
    return ['has a `**` inside a name, which crosses no folder', [text.replace(/\/\*\*(?=[.\w])/g, '/**/*')]];
  const [, first] = /^\/([^/*]+)/.exec(text) ?? [];
  if (first && !existsSync(`/${first}`) && existsSync(join(root, first))) {
    return ["starts at the root of the disk, not at the project's", [`.${text}`]];
  }
  return undefined;
}
