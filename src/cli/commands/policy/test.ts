import { Command, Option } from 'commander';
import { UserError } from '../../../user-error.ts';
import { examples } from '../../output.ts';
import type { DryRunOptions } from '../../policy-test/dry-run.ts';
import type { SuiteOptions } from '../../policy-test/suite.ts';

const SUITE_OPTIONS = ['coverage', 'format', 'watch'];

export function testCommand(): Command {
  return new Command('test')
    .description("run the policies' tests, or judge calls without running them")
    .argument('[files...]', "policy files or presets whose tests to run (default: the project's)")
    .addOption(new Option('--command <line>', 'judge a shell command').conflicts(['tool', 'calls', ...SUITE_OPTIONS]))
    .addOption(new Option('--tool <name>', 'judge a call of this tool').conflicts(['calls', ...SUITE_OPTIONS]))
    .option('--input <json>', "the tool's input")
    .addOption(
      new Option('--calls <file>', 'judge each line, {"command"} or a hook payload (- for stdin)').conflicts(
        SUITE_OPTIONS,
      ),
    )
    .option('--policy <file>', 'judge by this file or preset alone, as if trusted')
    .option('--branch <name>', 'judge as if this branch were checked out')
    .option('--permission-mode <mode>', 'judge as if Claude Code were in this mode')
    .option('--agent <name>', 'judge as if this agent made the call (default: claude)')
    .option('--subagent <type>', 'judge as if a subagent of this type made the call')
    .option('--coverage', 'name the rules that no test decides')
    .addOption(new Option('--format <format>', 'report for CI').choices(['text', 'github', 'junit']).conflicts('json'))
    .option('--watch', 'run again when a policy file changes')
    .option('--json', 'print JSON')
    .addHelpText(
      'after',
      examples(
        'afk policy test --coverage',
        "afk policy test --command 'cd api && git push -f'",
        `afk policy test --tool Read --input '{"file_path": ".env"}'`,
        'afk policy test --calls calls.jsonl --json --policy afk.policy.yaml',
      ),
    )
    .action(async (files: string[], options: DryRunOptions & SuiteOptions) => {
      if (options.input !== undefined && options.tool === undefined) throw new UserError('`--input` needs `--tool`');
      if ((options.command ?? options.tool ?? options.calls) === undefined) {
        const { runSuite } = await import('../../policy-test/suite.ts');
        return runSuite(options.policy ? [...files, options.policy] : files, options);
      }
      if (files.length > 0) {
        throw new UserError(
          `unexpected argument \`${files[0]}\``,
          'put the command in quotes, and a file after `--policy`',
        );
      }
      return (await import('../../policy-test/dry-run.ts')).dryRun(options);
    });
}
