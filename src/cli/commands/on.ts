import type { Command } from 'commander';
import { modeCommand } from '../mode-command.ts';

export function command(): Command {
  return modeCommand('on', 'go away: send questions to your phone as well as the terminal');
}
