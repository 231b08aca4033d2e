/** The agents that afk has an adapter for, as `--agent` and the audit log name them. */
export const AGENT_NAMES = ['claude', 'codex', 'gemini', 'copilot', 'opencode'] as const;

export type AgentName = (typeof AGENT_NAMES)[number];
