import { copilot } from '../../agents/copilot/agent.ts';
import { runHook } from './run-hook.ts';

export { copilot };

export function main(args: string[]): Promise<void> {
  return runHook(args, copilot);
}
