import { Argument, Command } from 'commander';
import { examples, print } from '../output.ts';

export function completionCommand(wholeProgram: () => Promise<Command>): Command {
  return new Command('completion')
    .description('print a completion script for a shell')
    .addArgument(new Argument('<shell>').choices(['bash', 'zsh']))
    .addHelpText('after', examples('eval "$(afk completion bash)"', 'afk completion zsh > "${fpath[1]}/_afk"'))
    .action(async (shell: 'bash' | 'zsh') => {
      const cases = casesOf(await wholeProgram(), 'afk');
      print(...(shell === 'bash' ? bashScript(cases) : zshScript(cases)));
    });
}

/** Shell `case` arms that map the words so far to what may follow: commands, options, and an option's values. */
function casesOf(command: Command, path: string): string[] {
  const options = command.options.filter(({ hidden, long }) => long && !hidden);
  const words = [
    ...command.commands.map((inner) => inner.name()),
    ...command.registeredArguments.flatMap(({ argChoices }) => argChoices ?? []),
  ];
  const flags = [...options.map(({ long }) => long), '--help'];
  return [
    ...command.commands.flatMap((inner) => casesOf(inner, `${path} ${inner.name()}`)),
    ...options.flatMap(({ long, argChoices }) =>
      argChoices ? `    "${path} "*"${long} ") next="${argChoices.join(' ')}" ;;` : [],
    ),
    `    "${path} "*) next="${words.join(' ')}" flags="${flags.join(' ')}" ;;`,
  ];
}

function bashScript(cases: string[]): string[] {
  return [
    '_afk() {',
    '  local next flags word=${COMP_WORDS[COMP_CWORD]} before=(afk "${COMP_WORDS[@]:1:COMP_CWORD-1}")',
    '  case "${before[*]} " in',
    ...cases,
    '  esac',
    '  [[ $word == -* ]] && next=$flags',
    '  COMPREPLY=($(compgen -W "$next" -- "$word"))',
    '}',
    'complete -o default -F _afk afk',
  ];
}

function zshScript(cases: string[]): string[] {
  return [
    '#compdef afk',
    '_afk() {',
    '  local next flags before=(afk ${words[2,CURRENT-1]})',
    '  case "${before[*]} " in',
    ...cases,
    '  esac',
    '  [[ $PREFIX == -* ]] && next=$flags',
    '  compadd -- ${=next} || _files',
    '}',
    'if [[ $funcstack[1] == _afk ]]; then _afk "$@"; else compdef _afk afk; fi',
  ];
}
