import { mkdirSync, writeFileSync } from 'node:fs';
import { policyJsonSchema } from '../src/policy/schema.ts';

mkdirSync('schemas', { recursive: true });
writeFileSync('schemas/afk.policy.schema.json', `${JSON.stringify(policyJsonSchema(), null, 2)}\n`);
