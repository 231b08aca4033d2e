import type { Command } from 'commander';
import { modeCommand } from '../mode-command.ts';

export function command(): Command {
  return modeCommand('off', 'come back: keep questions in the terminal, and withdraw the cards');
}
