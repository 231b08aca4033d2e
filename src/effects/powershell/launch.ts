import { UNKNOWN } from '../../core/effect.ts';
import type { Input } from '../bash/listener.ts';

const quoted = (word: string): string => `'${word.replace(/['\u2018-\u201b]/g, '$&$&')}'`;

/** An option of `pwsh` may be cut to any length that is at least that of `shortest`. */
const means = (typed: string, name: string, shortest: number): boolean =>
  typed.length >= shortest && name.startsWith(typed);

const SWITCH = /^(?:no[lpne]\w*|sta|mta|l|login|i|interactive)$/;
const TAKES_VALUE = /^(?:ex\w*|ep|w|wi\w*|o|of|ou\w*|if|inp\w*|v|ve\w*)$/;

/** What `pwsh`, `powershell` or `cmd` is told to run. Undefined if it is given nothing. */
export function launchedText(program: string, args: string[], input: Input | undefined): string | undefined {
  return program === 'cmd' ? cmdText(args, input) : powerShellText(program, args, input);
}

/** The PowerShell that `pwsh` or `powershell` runs when it is started with these arguments. Undefined for none. */
function powerShellText(program: string, args: string[], input: Input | undefined): string | undefined {
  const piped =
    input && (input.from === 'file' ? `& ${quoted(`./${input.text}`.replace(/^\.\/\//, '/'))}` : input.text);
  const script = ([file = '-', ...rest]: string[]): string | undefined => {
    if (file === '-') return piped;
    const words = rest.map((word) => (/^-[a-z]\w*$/i.test(word) ? word : quoted(word)));
    return ['&', quoted(/[\\/]|^\0/.test(file) ? file : `./${file}`), ...words].join(' ');
  };
  const command = (words: string[]): string | undefined => (words.join(' ') === '-' ? piped : words.join(' '));
  let setLocation = '';
  const inFolder = (text: string | undefined): string | undefined => text && setLocation + text;
  for (let index = 0; index < args.length; index++) {
    const option = /^(?:--?|\/|[\u2013-\u2015])([a-z?]+)$/i.exec(args[index] ?? '')?.[1]?.toLowerCase();
    const rest = args.slice(index + 1);
    if (option === undefined) return inFolder((program === 'pwsh' ? script : command)(args.slice(index)));
    if (means(option, 'command', 1)) return inFolder(command(rest));
    if (means(option, 'file', 1)) return inFolder(script(rest));
    if (means(option, 'encodedcommand', 1) || option === 'ec') {
      const [encoded = ''] = rest;
      const isWhole =
        /^[\w+/=\s]+$/.test(encoded) && rest.slice(1).every((word) => SWITCH.test(word.slice(1).toLowerCase()));
      return inFolder(isWhole ? Buffer.from(encoded, 'base64').toString('utf16le') : UNKNOWN);
    }
    if (means(option, 'workingdirectory', 2) || option === 'wd')
      setLocation = `Set-Location ${quoted(args[++index] ?? '')}; `;
    else if (TAKES_VALUE.test(option)) index++;
    else if (!SWITCH.test(option) && !/^(?:h|help|\?)$/.test(option)) return UNKNOWN;
  }
  return inFolder(piped);
}

/** The line that `cmd` runs. Git Bash needs `//c` for `/c`. */
function cmdText(args: string[], input: Input | undefined): string | undefined {
  const start = args.findIndex((arg) => !/^\/\/?(?:[dqsaux]|[efvt]:\w+)$/i.test(arg));
  if (start < 0) return input && (input.from === 'file' ? UNKNOWN : input.text);
  const attached = /^(?:\/\/?[dqs])*\/\/?[ckr](.*)$/is.exec(args[start] ?? '')?.[1];
  if (attached === undefined) return UNKNOWN;
  const words = [attached, ...args.slice(start + 1)].filter((word, index) => word || index > 0);
  // A word with a space reaches cmd in quotes. It drops them if they hold the whole line.
  return words.length === 1
    ? words[0]
    : words.map((word) => (/^[^"]*\s[^"]*$|^$/.test(word) ? `"${word}"` : word)).join(' ');
}
