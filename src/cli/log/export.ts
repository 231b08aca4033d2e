import { text } from 'node:stream/consumers';
import { endpointsOf } from '../../otlp/endpoints.ts';
import type { ExportResult } from '../../otlp/export-audit.ts';
import { spawnExporter } from '../../otlp/exporter.ts';
import { configPath } from '../../state/config.ts';
import { homeFolder } from '../../state/files.ts';
import { plural, visibleLine } from '../../text/visible.ts';
import { UserError } from '../../user-error.ts';
import { print, printJson } from '../output.ts';

/** Sends what has not been exported yet and waits for it, as a CI job must before its machine goes away. */
export async function exportNow({ json }: { json?: boolean }): Promise<void> {
  const home = homeFolder();
  const { endpoints, problems } = endpointsOf(home);
  if (endpoints.length === 0) {
    throw new UserError(
      problems[0] ?? 'there is no endpoint to export to',
      `set \`otlp_endpoint\` in ${configPath(home)}`,
    );
  }
  const { stdout } = spawnExporter(home, 'once');
  const output = stdout && (await text(stdout));
  if (!output) throw new UserError('the exporter did not finish', undefined, 1);
  const results: ExportResult[] = JSON.parse(output);
  if (json) printJson(results);
  else print(...results.map(({ endpoint, sent }) => `Sent ${plural(sent, 'line')} to ${visibleLine(endpoint)}`));
  const failures = [
    ...problems,
    ...results.flatMap(({ endpoint, failure }) => (failure ? `${endpoint}: ${failure}` : [])),
  ];
  if (failures.length > 0) throw new UserError(failures.join('; '), 'what was not sent goes with the next export', 1);
}
