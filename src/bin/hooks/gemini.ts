import { gemini } from '../../agents/gemini/agent.ts';
import { runHook } from './run-hook.ts';

export { gemini };

export function main(args: string[]): Promise<void> {
  return runHook(args, gemini);
}
