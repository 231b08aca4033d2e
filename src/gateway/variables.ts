import type { AgentEvent } from '../agents/agent.ts';
import { UNKNOWN } from '../core/effect.ts';
import type { Environment } from '../core/session.ts';
import type { Policy } from '../decide/policy.ts';
import { redactCommand } from '../secrets/redact.ts';
import { recordedVariables } from '../state/sessions.ts';
import { shellQuote } from '../text/shell-quote.ts';

/** They select a cloud account or a cluster, which a card names whatever the policy tests. */
const SELECTORS = [
  'AWS_PROFILE',
  'AWS_DEFAULT_PROFILE',
  'KUBECONFIG',
  'HELM_KUBECONTEXT',
  'CLOUDSDK_CORE_PROJECT',
  'CLOUDSDK_ACTIVE_CONFIG_NAME',
  'TF_WORKSPACE',
];

/** What the session's commands inherit. A hook that the agent starts has the same, and the resident one has a record. */
export function inheritedVariables({ session, transport }: AgentEvent, { variables }: Policy): Environment {
  return transport.via === 'http' ? recordedVariables(session, [...variables, ...SELECTORS]) : transport.env;
}

/** Those of the variables that can decide a verdict, as they may be stored: one that holds a secret is `UNKNOWN`. */
export function decidingVariables(env: Environment, { variables }: Policy): Record<string, string> {
  const stored = [...variables, ...SELECTORS].flatMap((name) => {
    const value = env[name];
    if (!value) return [];
    const assignment = `${name}=${shellQuote(value)}`;
    return [[name, value !== UNKNOWN && redactCommand(assignment) === assignment ? value : UNKNOWN]];
  });
  return Object.fromEntries(stored);
}

/**
 * What a session's record keeps for the resident hook. Variables that decide nothing yet are stored as `UNKNOWN`, so
 * that a rule which is added later can still tell which ones are not set.
 */
export function variablesToRecord(env: Environment, policy: Policy): Record<string, string> {
  const names = Object.keys(env).flatMap((name) => (env[name] ? [[name, UNKNOWN]] : []));
  return { ...Object.fromEntries(names), ...decidingVariables(env, policy) };
}
