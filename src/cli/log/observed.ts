import { Tally } from '../../analysis/history/tally.ts';
import type { Verdict } from '../../core/verdict.ts';
import type { AuditRecord } from '../../state/audit/record.ts';
import { plural, visibleLine } from '../../text/visible.ts';
import { wouldDo } from '../decision-view.ts';
import { table } from '../output.ts';

/** Undefined stands for a call that names no machine, as those in this machine's own log do. */
type Machines = Set<string | undefined>;

/** Counts what the observed rules would have done, for the foot of a listing. */
export class Observations {
  private readonly tally = new Tally<{ id: string; verdict: Verdict; machines: Machines }>();
  private readonly machines = new Map<string, Machines>();

  add({ observed = [], machine }: AuditRecord): void {
    for (const { id, verdict } of observed) {
      const key = `${verdict} ${id}`;
      const machines = (this.machines.get(key) ?? new Set()).add(machine);
      this.machines.set(key, machines);
      this.tally.add(key, () => ({ id, verdict, machines }));
    }
  }

  lines(): string[] {
    const rows = this.tally.ranked().map(({ id, verdict, count, machines }) => {
      const where = machines.has(undefined) ? '' : ` on ${plural(machines.size, 'machine')}`;
      return [visibleLine(id, 50), `would ${wouldDo(verdict)}`, plural(count, 'call') + where];
    });
    return rows.length > 0 ? ['', 'Observed', ...table(rows, '  ')] : [];
  }
}
