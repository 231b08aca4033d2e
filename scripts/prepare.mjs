// npm runs this when it packs afk or installs it from git. A global install from git has no development tools yet.
import { execSync } from 'node:child_process';
import { existsSync } from 'node:fs';

const run = (command) => execSync(command, { stdio: ['ignore', 2, 2] });

if (!existsSync('node_modules/tsx')) run('npm ci --global=false --prefix . --include=dev --ignore-scripts');
run('npm run --silent build');
run('npm run --silent build:types');
