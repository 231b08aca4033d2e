import { redactCommand } from '../../../secrets/redact.ts';

/** A permission in Claude Code's syntax, fit to show. "Don't ask again" saves a command whole, token and all. */
export function hideSecrets(permission: string): string {
  // In `Bash(gh auth token:*)`, the colon labels nothing.
  const [, tool = '', body = '', end = ''] = /^([\w\s-]*\(|)(.*?)(:\*\)|\)|)$/s.exec(permission) ?? [];
  return tool + redactCommand(body) + end;
}
