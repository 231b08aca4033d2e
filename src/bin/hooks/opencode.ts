import { opencode } from '../../agents/opencode/agent.ts';
import { runHook } from './run-hook.ts';

export function main(args: string[]): Promise<void> {
  return runHook(args, opencode);
}
