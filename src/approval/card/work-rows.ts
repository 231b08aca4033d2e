import { callOf } from '../../agents/claude/tools.ts';
import { callText } from '../../decide/call-text.ts';
import { shortPath } from '../../decide/explain.ts';
import { hostPlatform } from '../../effects/paths.ts';
import type { AuditRecord } from '../../state/audit/record.ts';
import type { SessionWork } from '../../state/audit/work.ts';
import { plural } from '../../text/visible.ts';
import { safeLine } from './wording.ts';

/** One line of a session's summary: what it is about, a few of the items, and how many are left out. */
interface WorkRow {
  label: string;
  items: string[];
  more: number;
}

/** A session's work in words, with at most `most` items of each kind, each at most `width` characters long. */
export function workRows(work: SessionWork, home: string, { most, width }: { most: number; width: number }): WorkRow[] {
  const places = { platform: hostPlatform, home, root: work.project };
  const row = (label: (count: number) => string, items: string[], unlisted = 0): WorkRow[] => {
    const shown = items.slice(0, most).map((item) => safeLine(item, width));
    const count = items.length + unlisted;
    return count > 0 ? [{ label: label(count), items: shown, more: count - shown.length }] : [];
  };
  const calls = (records: AuditRecord[]): string[] => [
    ...new Set(records.map((record) => callText(callOf(record), places))),
  ];
  return [
    ...row((count) => `Changed ${plural(count, 'file')}`, work.files, work.moreFiles),
    ...row((count) => plural(count, 'commit'), work.commits),
    ...row((count) => (count === 1 ? '1 push' : `${count} pushes`), work.pushes),
    ...row((count) => `${count} denied`, calls(work.denied)),
    ...row(
      (count) => `Kept a copy of ${plural(count, 'file')}`,
      work.kept.map((path) => shortPath(path, places)),
    ),
    ...row((count) => `${count} parked`, calls(work.parked)),
  ];
}
