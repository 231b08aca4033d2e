import type { Command } from 'commander';
import { modeCommand } from '../mode-command.ts';

export function command(): Command {
  return modeCommand('readonly', 'keep questions in the terminal, and send notices to your phone');
}
