import { codex } from '../../agents/codex/agent.ts';
import { runHook } from './run-hook.ts';

export { codex };

export function main(args: string[]): Promise<void> {
  return runHook(args, codex);
}
