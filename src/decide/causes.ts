import type { Basis, Finding } from '../core/verdict.ts';

/** The lower the number, the better a finding explains a question. */
const WEAKNESS: Partial<Record<Basis, number>> = { possible: 1, unmatched: 2, covered: 3 };

function weaknessOf({ basis, effect }: Finding): number {
  // "`PATH=` changes what runs" says more than "no rule matches" says of that prefix.
  return (WEAKNESS[basis] ?? 0) - (basis === 'unmatched' && effect.altered ? 0.5 : 0);
}

/**
 * Of the findings that stop a call, those worth naming: for each of its commands, only the surest kind. An unknown word
 * could complete any number of preset rules, which is one cause, so one of them stands for the rest.
 */
export function causesOf(findings: readonly Finding[]): Finding[] {
  const surest = new Map<string, number>();
  for (const finding of findings) {
    const { part } = finding.effect;
    surest.set(part, Math.min(surest.get(part) ?? Infinity, weaknessOf(finding)));
  }
  const named = new Set<string>();
  return findings.flatMap((finding) => {
    const { basis, effect, rules } = finding;
    const written = rules.filter(({ preset }) => !preset);
    if (written.length > 0) return basis === 'possible' ? { ...finding, rules: written } : finding;
    if (weaknessOf(finding) !== surest.get(effect.part)) return [];
    if (basis !== 'possible') return finding;
    if (named.has(effect.part)) return [];
    named.add(effect.part);
    return { ...finding, rules: rules.slice(0, 1) };
  });
}
