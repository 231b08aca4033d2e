import type { AuditRecord } from '../../state/audit/record.ts';

/** A call from another checkout, as if it had been made in the project at `root`. */
export function movedTo(root: string, record: AuditRecord): AuditRecord {
  const { project } = record;
  const inProject = new RegExp(`(?<![\\w./-])${project.replace(/[^\w/]/g, '\\$&')}(?![\\w.-])`, 'g');
  const move = (text: string): string => {
    if (project.length < 2) return text;
    const moved = text.replace(inProject, () => root);
    // A path from Windows has to make sense here too.
    return project.includes('\\') && text.startsWith(project) ? moved.replaceAll('\\', '/') : moved;
  };
  const input = JSON.parse(JSON.stringify(record.input), (_, value) =>
    typeof value === 'string' ? move(value) : value,
  );
  // This machine's cluster says nothing about that one's.
  const { kubeContext = '' } = record;
  return { ...record, project: root, startDir: move(record.startDir), cwd: move(record.cwd), input, kubeContext };
}
