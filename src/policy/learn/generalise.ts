import { DEFINING_FIELD } from '../../agents/claude/tools.ts';
import type { Call, ToolCall } from '../../core/action.ts';
import { type Effect, UNKNOWN } from '../../core/effect.ts';
import type { Decision, Finding } from '../../core/verdict.ts';
import { isFileEffect } from '../../decide/match/effect.ts';
import type { Policy } from '../../decide/policy.ts';
import { redactorFor } from '../../secrets/redact.ts';
import { conversationGrant, exactCommand, openCommand } from './command-grant.ts';
import type { Grant, Refusal } from './grant.ts';
import { holdsSecret } from './holds-secret.ts';
import { pathGrant } from './path-grant.ts';

export type Breadth = 'exact' | 'pattern';

/** A grant for each part of a call that is not allowed yet. Allow All and `afk policy suggest` both come through here. */
export function generalise(
  policy: Policy,
  call: Call,
  { findings, verdict }: Decision,
  breadth: Breadth,
): Grant[] | Refusal {
  if (policy.problems.length > 0) return { refused: 'a policy file does not load' };
  if (verdict === 'deny') return { refused: 'the policy denies it' };
  if (verdict === 'allow') return { refused: 'afk already allows it' };
  const open = findings.filter((finding) => finding.verdict !== 'allow');
  const [refused] = open.flatMap((finding) => whyNotLearnable(finding) ?? []);
  if (refused) return { refused };

  // An effect that no allow can name is let through by the command that causes it.
  const asked = new Map<Effect, string[]>();
  for (const { effect, rules, verdict } of open) {
    const overrides = verdict === 'ask-remote' ? rules.map(({ id }) => id) : [];
    if (overrides.length === 0 && effect.kind !== 'run' && effect.cause && asked.has(effect.cause)) continue;
    const named = nameable(effect);
    asked.set(named, [...new Set([...(asked.get(named) ?? []), ...overrides])]);
  }
  const effects = findings.map(({ effect }) => effect);
  const hide = redactorFor(call);
  const wrappers = new Set(open.map(({ effect }) => effect.altered && nameable(effect)));
  const grants = new Map<string, Grant>();
  for (const [effect, overrides] of asked) {
    const wantsPattern = breadth === 'pattern' && !wrappers.has(effect);
    // A preset asks about what is dangerous, so its ask is lifted for one command at a time.
    const mayWiden = wantsPattern && (overrides.length === 0 || isFileEffect(effect));
    const grant =
      (wantsPattern && effect.kind === 'run' && conversationGrant(effect)) ||
      (effect.kind === 'fetch' && breadth === 'exact'
        ? addressGrant(call)
        : grantFor(effect, mayWiden, effects, policy));
    if ('refused' in grant) return grant;
    if (holdsSecret(grant, hide)) return { refused: 'the rule would hold a secret' };
    const whole = overrides.length > 0 ? { ...grant, overrides: overrides.sort() } : grant;
    grants.set(JSON.stringify(whole), whole);
  }
  return [...grants.values()];
}

function whyNotLearnable({ verdict, basis, rules, reason }: Finding): string | undefined {
  if (verdict === 'pass') return undefined;
  if (basis === 'unknowable' || basis === 'possible') return reason;
  if (rules.some(({ layer }) => layer === 'guard')) return "afk's guard always asks about this";
  const written = rules.find(({ preset }) => !preset);
  if (written) return `the rule \`${written.id}\` asks every time`;
  return rules.some(({ id }) => id.startsWith('secrets.')) ? 'it touches a secret' : undefined;
}

/** The effect that an allow can name: this one or, if it is altered or reads an unknown path, the command behind it. */
function nameable(effect: Effect): Effect {
  const isUnknownRead = effect.kind === 'read' && effect.path.includes(UNKNOWN);
  return (effect.altered || isUnknownRead) && effect.cause ? nameable(effect.cause) : effect;
}

function grantFor(effect: Effect, mayWiden: boolean, effects: Effect[], policy: Policy): Grant | Refusal {
  if (effect.altered) return { refused: effect.altered };
  switch (effect.kind) {
    case 'run': {
      const command =
        (mayWiden && openCommand(effect, effects, policy.programs)) || exactCommand(effect, policy.programs);
      return typeof command === 'string' ? { command: [command] } : command;
    }
    case 'fetch':
      if (!/^[\w.:[\]-]+$/.test(effect.host)) return { refused: 'the host is only known at run time' };
      return { domain: [effect.host] };
    case 'tool':
      return toolGrant(effect, mayWiden && (effects.length === 1 || effect.action.kind === 'mcp'));
    case 'opaque':
      return { refused: effect.reason };
    default:
      return pathGrant(effect, mayWiden, policy);
  }
}

/** Spells a value of a tool's input so that, as a pattern, it matches itself and nothing else. */
function literalValue(value: unknown): string {
  return (typeof value === 'string' ? value : JSON.stringify(value)).replace(/[\\*]/g, '\\$&');
}

function toolGrant({ tool, input }: ToolCall, mayWiden: boolean): Grant | Refusal {
  if (!/^[\w.-]+$/.test(tool) || /^mcp__(?!.*__)/.test(tool)) return { refused: "no rule can hold this tool's name" };
  if (!mayWiden) return { tool: [tool], exact_input: input };
  const field = DEFINING_FIELD.get(tool);
  return field && field in input
    ? { tool: [tool], input: { [field]: [literalValue(input[field])] } }
    : { tool: [tool] };
}

/** A `domain` would cover the whole host, so one address is granted through the field of the tool that holds it. */
function addressGrant(call: Call): Grant | Refusal {
  const { tool, input, action } = call;
  if (action.kind === 'mcp') return toolGrant(call, false);
  if (action.kind !== 'fetch') return { refused: 'no rule can name this one address' };
  const field = Object.keys(input).find((each) => input[each] === action.urls[0]);
  return field ? { tool: [tool], input: { [field]: [literalValue(input[field])] } } : toolGrant(call, false);
}
