import type { CallChange, PolicyDiff } from '../../analysis/diff/diff.ts';
import type { Counted } from '../../analysis/history/tally.ts';
import { plural, visibleLine } from '../../text/visible.ts';
import { paint, table } from '../output.ts';

const MOST_ROWS = 50;
const LONGEST_RULE = 1000;
const UNCHANGED = 'No rule has changed.';
const NO_CALLS = 'No call was found that changes its verdict.';
const UNPROVEN = 'May loosen, though no call was found to show it:';

interface Section {
  heading: string;
  shown: Counted<CallChange>[];
  more: string[];
}

function sectionsOf({ calls }: PolicyDiff): Section[] {
  return (['loosened', 'tightened'] as const).flatMap((direction) => {
    const all = calls.filter((call) => call.direction === direction);
    if (all.length === 0) return [];
    const heading = `${direction === 'loosened' ? 'Loosened' : 'Tightened'}: ${plural(all.length, 'call')}`;
    const more = all.length > MOST_ROWS ? [`and ${all.length - MOST_ROWS} more; \`--json\` lists them all`] : [];
    return { heading, shown: all.slice(0, MOST_ROWS), more };
  });
}

function changeLines({ changes }: PolicyDiff): string[] {
  return changes.flatMap(({ name, before, after }) =>
    [before && `- ${name}: ${before}`, after && `+ ${name}: ${after}`].flatMap((line) =>
      line ? visibleLine(line, LONGEST_RULE) : [],
    ),
  );
}

function rulesOf({ rules: { before, after } }: CallChange): string {
  return (after.length > 0 ? after : before.map((id) => `was ${id}`)).join(', ') || 'defaults';
}

function originOf({ source, count, where }: Counted<CallChange>): string {
  const origins = [source !== 'history' && source, count > 0 && `${count} in history`, where];
  return origins.filter(Boolean).join(', ');
}

function text(diff: PolicyDiff): string[] {
  if (diff.changes.length === 0 && diff.calls.length === 0) return [UNCHANGED];
  const sections = sectionsOf(diff).flatMap(({ heading, shown, more }) => {
    const rows = shown.map((each) => [
      `${each.before} -> ${each.after}`,
      visibleLine(each.call, 70),
      visibleLine(rulesOf(each), 40),
      paint('dim', visibleLine(originOf(each))),
    ]);
    return ['', paint('bold', heading), ...table(rows, '  '), ...more];
  });
  return [
    ...changeLines(diff).map((line) => paint(line[0] === '+' ? 'green' : 'red', line)),
    ...(sections.length > 0 ? sections : ['', NO_CALLS]),
    ...(diff.unproven.length > 0 ? ['', `${UNPROVEN} ${visibleLine(diff.unproven.join(', '))}`] : []),
  ];
}

function fenceFor(content: string, least: number): string {
  return '`'.repeat((content.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), least));
}

/** In a code span, nothing is markup, a mention or a link. */
function code(content: string): string {
  const line = visibleLine(content, 120).replace(/(\\*)\|/g, '$1$1\\|');
  const [fence, space] = [fenceFor(line, 1), line.includes('`') ? ' ' : ''];
  return fence + space + line + space + fence;
}

function markdown(diff: PolicyDiff): string[] {
  const title = ['### afk policy changes', ''];
  if (diff.changes.length === 0 && diff.calls.length === 0) return [...title, UNCHANGED];
  const sections = sectionsOf(diff).flatMap(({ heading, shown, more }) => [
    `**${heading}**`,
    '',
    '| Call | Before | After | Rules | From |',
    '|---|---|---|---|---|',
    ...shown.map((each) => {
      const origin = each.where ? code(originOf(each)) : originOf(each);
      return `| ${[code(each.call), each.before, each.after, code(rulesOf(each)), origin].join(' | ')} |`;
    }),
    '',
    ...more.flatMap((line) => [line, '']),
  ]);
  const lines = changeLines(diff);
  const fence = fenceFor(lines.join(), 3);
  return [
    ...title,
    ...(sections.length > 0 ? sections : [NO_CALLS, '']),
    ...(diff.unproven.length > 0 ? [`**${UNPROVEN}** ${diff.unproven.map(code).join(', ')}`, ''] : []),
    `${fence}diff`,
    ...lines,
    fence,
  ];
}

export const DIFF_VIEWS = { text, markdown };
