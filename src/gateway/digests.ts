import { readFileSync } from 'node:fs';
import type { CallEvent } from '../agents/agent.ts';
import { sha256 } from '../text/sha256.ts';
import { messageOf } from '../user-error.ts';
import type { JudgedCall } from './judged-call.ts';

function digestOf(value: unknown): string {
  return sha256(JSON.stringify(value));
}

/** Tells one call from any other. A model that repeats a command words its label afresh, so that does not count. */
export function callDigest({ session, call: { tool, input, action }, leavesSandbox }: CallEvent): string {
  const { description: _description, timeout: _timeout, ...command } = input;
  return digestOf([session.cwd, tool, action.kind === 'shell' ? command : input, leavesSandbox === true]);
}

function contentsOf(path: string): string {
  try {
    return sha256(readFileSync(path));
  } catch (error) {
    return messageOf(error);
  }
}

/** Changes with all that a card says a call would do, with the scripts behind it, and with who has to approve it. */
export function effectsDigest({ decision }: JudgedCall, facts: string[]): string {
  const effects = decision.findings.flatMap(({ effect: { cause: _cause, ...effect } }) =>
    effect.kind === 'tool' ? [] : effect,
  );
  const scripts = decision.bodies.map(contentsOf);
  return digestOf([effects, facts, scripts, decision.question?.approvers]);
}
