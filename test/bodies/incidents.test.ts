import { test } from 'vitest';
import { casesIn, checkCase } from '../support/cases.ts';

test.each(casesIn('test/bodies/incidents.jsonl'))('$fault', (each) => checkCase(each));
