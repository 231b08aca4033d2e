import { parsePowerShell } from './syntax/parse.ts';
import type { ScriptBlock, Syntax } from './syntax/tree.ts';

/** A call that PowerShell refuses whole, and what its writer had in mind. */
interface Mistake {
  /** The statements before the fault. They count all the same. */
  before: ScriptBlock;
  dialect: 'bash' | 'powershell';
  meant: string;
}

function statementsOf({ body }: ScriptBlock): Syntax[] {
  return body.kind === 'sequence' ? body.items : [body];
}

/**
 * Agents bring Bash's habits to PowerShell. Such a call runs nothing, so a harmless one need not wait for a person.
 * Judging what was meant, and not nothing, keeps a risky one from passing should the shell be another after all.
 */
export function mistakeIn(script: ScriptBlock): Mistake | undefined {
  const statements = statementsOf(script);
  const fault = statements.at(-1);
  if (fault?.kind !== 'unreadable' || !fault.refusal) return undefined;
  const before: ScriptBlock = { ...script, body: { kind: 'sequence', items: statements.slice(0, -1) } };
  const requoted = script.source.replaceAll('\\"', '`"');
  if (statementsOf(parsePowerShell(requoted)).at(-1)?.kind !== 'unreadable') {
    return { before, dialect: 'powershell', meant: requoted };
  }
  if (fault.refusal !== 'bash') return undefined;
  const meant = script.source.replace(/^\S+\.exe(?= )/, (program) => program.replaceAll('\\', '/'));
  return { before, dialect: 'bash', meant };
}
