import { existsSync } from 'node:fs';
import { AGENT_NAMES, type AgentName, type StartPlace } from './agent.ts';
import { claudeIntegration } from './claude/integration.ts';
import { codexIntegration } from './codex/integration.ts';
import { copilotIntegration } from './copilot/integration.ts';
import { geminiIntegration } from './gemini/integration.ts';
import type { Installed, Integration } from './integration.ts';
import { opencodeIntegration } from './opencode/integration.ts';

export const INTEGRATIONS: Record<AgentName, Integration> = {
  claude: claudeIntegration,
  codex: codexIntegration,
  gemini: geminiIntegration,
  copilot: copilotIntegration,
  opencode: opencodeIntegration,
};

/** afk's hooks in every agent that could be started here. */
export function installsAt(place: StartPlace): (Installed & { agent: AgentName })[] {
  return AGENT_NAMES.flatMap((agent) =>
    INTEGRATIONS[agent].installs(place).map(({ scope, path }) => ({ agent, scope, path })),
  );
}

/** The agents that this user has run, and whose calls afk would not see here. */
export function ungovernedAgents(place: StartPlace): AgentName[] {
  return AGENT_NAMES.filter(
    (agent) => existsSync(INTEGRATIONS[agent].folder(place)) && INTEGRATIONS[agent].installs(place).length === 0,
  );
}
