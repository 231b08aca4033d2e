import { endpointName, endpointsOf } from '../otlp/endpoints.ts';
import { readCursors } from '../state/audit/cursors.ts';
import { type Diagnosis, type Examined, ok, warning } from './diagnosis.ts';

/** Says nothing where the audit log is not exported. */
export function checkExport({ home }: Examined): Diagnosis[] {
  const { endpoints, problems } = endpointsOf(home);
  const cursors = readCursors(home);
  return [
    ...problems.map((problem) => warning('export', `an endpoint may be missed: ${problem}`, 'mend that file')),
    ...endpoints.map((endpoint) => {
      const [name, failure] = [endpointName(endpoint), cursors[endpoint.source]?.failure];
      if (!failure) return ok('export', `the audit log goes to ${name}`);
      return warning('export', `the audit log waits for ${name}: ${failure}`, 'try again with `afk log --export`');
    }),
  ];
}
