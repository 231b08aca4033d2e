import { readFileSync, writeFileSync } from 'node:fs';
import { policyJsonSchema } from '../src/policy/syntax/schema.ts';
import { COMMANDS_PAGE, withCommandTable } from './command-docs.ts';
import { presetsPage } from './preset-docs.ts';

writeFileSync('schemas/afk.policy.schema.json', `${JSON.stringify(policyJsonSchema(), null, 2)}\n`);
writeFileSync('docs/presets.md', presetsPage());
writeFileSync(COMMANDS_PAGE, await withCommandTable(readFileSync(COMMANDS_PAGE, 'utf8')));
