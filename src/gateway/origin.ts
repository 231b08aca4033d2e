import type { CallEvent, SessionEvent } from '../agents/claude/payload.ts';
import type { Origin } from '../approval/request.ts';
import { currentBranch, findRepository } from '../effects/repository.ts';
import { readSession } from '../state/sessions.ts';
import { type Host, startFolder } from './host.ts';

export function originOf(event: CallEvent | SessionEvent, host: Host): Origin {
  const { sessionId, agentType, cwd } = event;
  const startDir = startFolder(event, host);
  const checkout = findRepository(cwd);
  return {
    sessionId,
    agentType: event.agentId && (agentType ?? 'subagent'),
    root: findRepository(startDir)?.root ?? startDir,
    startDir,
    cwd,
    branch: checkout && currentBranch(checkout.gitDir),
    task: readSession(host.home, sessionId)?.task,
  };
}
