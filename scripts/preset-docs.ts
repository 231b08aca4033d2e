import { parse } from 'yaml';
import { presetSource } from '../src/policy/layers/presets.ts';
import { parsePresets } from './build-presets.ts';

interface PresetText {
  extends?: string[];
  rules?: { id: string; action: string; reason?: string }[];
  tests?: { command?: string; tool?: string; input?: { file_path?: string }; rule?: string }[];
}

const INTRODUCTION = `# Presets

<!-- Generated from policies/ by \`npm run generate\`. -->

A preset is an ordinary policy file that ships with afk: \`afk:git\` is [policies/git.yaml](../policies/git.yaml).
Name the ones you want under \`extends\`. To lift one of a preset's asks, write an allow whose \`overrides\` names its id
([policy.md](policy.md)). [effects.md](effects.md) explains \`run-task\`, \`eval\` and \`--afk-plain\`, which some rules use.
`;

const SECTIONS: [title: string, holds: RegExp][] = [
  ['Whole policies', /^afk:(?:recommended|baseline|strict)$/],
  ['By tool', /^afk:[\w-]+$/],
  ['Protections alone', /^afk:protect\//],
  ['Reading alone', /^afk:read\//],
];

const cell = (text: string): string => text.replaceAll('|', '\\|');

function describePreset(name: string): string {
  const source = presetSource(name);
  const { extends: parts = [], rules = [], tests = [] }: PresetText = parse(source);
  const summary = /^(?:# .*\n)+/.exec(source)?.[0].replaceAll(/^# /gm, '') ?? '';
  const rows = rules.map(({ id, action, reason = '' }) => {
    const test = tests.find(({ rule }) => rule === id);
    const example = test && (test.command ?? `${test.tool} ${test.input?.file_path ?? ''}`.trim());
    return `| \`${id}\` | ${action} | ${example ? `\`${cell(example)}\`` : ''} | ${cell(reason)} |\n`;
  });
  return [
    `### [${name}](../policies/${name.replace('afk:', '')}.yaml)\n`,
    summary,
    parts.length > 0 && `Extends ${parts.map((part) => `\`${part}\``).join(', ')}.\n`,
    rows.length > 0 && `| Rule | Action | For example | Reason given |\n|---|---|---|---|\n${rows.join('')}`,
  ]
    .filter(Boolean)
    .join('\n');
}

/** The text of docs/presets.md. */
export function presetsPage(): string {
  const names = parsePresets().flatMap(({ file, preset }) => (preset ? file : []));
  const sections = SECTIONS.map((section) => {
    const own = names.filter((name) => SECTIONS.find(([, holds]) => holds.test(name)) === section);
    return [`## ${section[0]}\n`, ...own.map(describePreset)].join('\n');
  });
  return [INTRODUCTION, ...sections].join('\n');
}
