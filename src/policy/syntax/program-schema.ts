import * as z from 'zod';
import { type Option, type Program, type ProgramTable, ROLES, shippedProgram } from '../../effects/programs/program.ts';

const role = z.enum(ROLES);
const names = (text: string): string[] => text.trim().split(/\s+/);

const options = z
  .partialRecord(
    role,
    z.array(z.string().regex(/^[^\s,]+(?: +[^\s,]+)*$/, 'expected option names such as `-o --output`')),
  )
  .transform((byRole) => {
    const all = ROLES.flatMap((each) =>
      (byRole[each] ?? []).map((text): Option => ({ role: each, names: names(text) })),
    );
    return Object.fromEntries(all.flatMap((option) => option.names.map((name) => [name, option])));
  });

const usage = {
  operands: z
    .union([role.transform((only) => [only]), z.array(role).min(1)])
    .optional()
    .describe('The role of each operand in turn. The last role repeats.'),
  last: role.optional().describe('The role of the last of two or more operands.'),
  otherwise: z.string().optional().describe('The operand that is assumed when none has the repeating role.'),
  recursive: z.boolean().optional().describe('It reaches everything below the folders that it is given.'),
  stdin: role.optional().describe('The language in which it reads standard input when it is given no code or script.'),
  shows: z.array(z.string()).optional().describe('Files whose content it prints without being told, if they exist.'),
  builds: z
    .boolean()
    .optional()
    .describe('It changes its working folder, which counts as a write outside the project.'),
  edits: z.boolean().optional().describe('It writes back the operands that it reads.'),
  packs: z.boolean().optional().describe('It writes its `archive` rather than reading it.'),
  unpacks: z.boolean().optional().describe('It writes anywhere below its working folder.'),
  downloads: z.boolean().optional().describe("It saves each URL under the URL's last segment."),
};

const form = z.strictObject({
  when: z.array(z.string()).min(1).describe('Options, any of which selects this form.'),
  ...usage,
});

const program: z.ZodType<Program> = z
  .strictObject({
    options: options.optional().describe('Options by role. An entry holds all the names of one option: `-o --output`.'),
    global: options.optional().describe('Options that only stand before a subcommand.'),
    nested: options.optional().describe('Options inside the value of a `nested` option, parted by commas or spaces.'),
    style: z
      .enum(['gnu', 'words', 'tar', 'find', 'windows'])
      .optional()
      .describe(
        '`gnu`: long options may be abbreviated. `words`: `-name` is one option, not a bundle. `windows`: options are `/name`, in any case.',
      ),
    ...usage,
    forms: z
      .array(form)
      .optional()
      .describe('Usages that an option selects. Every one that applies is laid over the last.'),
    get commands(): z.ZodOptional<z.ZodType<ProgramTable>> {
      return table.optional().describe('Subcommands. Options that stand before one do not hide it from a rule.');
    },
    aliases: z.record(z.string(), z.string()).optional().describe('Other spellings of subcommands: `i: install`.'),
    implies: z
      .record(z.string().length(1), z.string())
      .optional()
      .describe('The option that an operand stands for by its first character: `+: --force`.'),
    wrapper: z.boolean().optional().describe('It only starts its inner command, so it needs no rule of its own.'),
    runs: z.enum(['as-another-user', 'elsewhere']).optional().describe('No allow applies to its inner command.'),
    assignments: z.boolean().optional().describe('`NAME=value` before its inner command sets a variable.'),
    appends: z.boolean().optional().describe('It adds words from standard input to its inner command.'),
    tools: z.boolean().optional().describe('An unlisted subcommand may name an installed tool or a script to run.'),
  })
  .meta({ id: 'program' });

/** A key may hold several names, which then share the description. */
const table: z.ZodType<ProgramTable> = z
  .record(z.string().regex(/\S/), program)
  .transform((entries) =>
    Object.fromEntries(Object.entries(entries).flatMap(([key, value]) => names(key).map((name) => [name, value]))),
  );

export const shippedProgramsSchema: z.ZodType<ProgramTable> = table;

export const programsSchema: z.ZodType<ProgramTable> = table
  .superRefine((programs, context) => {
    for (const name of Object.keys(programs)) {
      const shipped = shippedProgram(name);
      if (!shipped || shipped.replaceable) continue;
      context.addIssue({ code: 'custom', path: [name], message: `afk already describes \`${name}\`` });
    }
  })
  .describe("What the arguments of the team's own tools mean, by program.");
