import { join } from 'node:path';
import { configPath, readConfigAt } from '../state/config.ts';
import type { Config } from '../state/config-keys.ts';
import { managedFolder } from '../state/managed-folder.ts';
import { messageOf } from '../user-error.ts';

export interface Endpoint extends Pick<Config, 'otlp_headers' | 'otlp_protocol' | 'otlp_certificate'> {
  /** The config that names it. */
  source: 'managed' | 'user';
  url: string;
}

/** Where the audit log goes. Each config that names an endpoint gets all of it, so neither can switch off the other. */
export function endpointsOf(
  home: string,
  managedDir: string = managedFolder(),
): { endpoints: Endpoint[]; problems: string[] } {
  const files = [
    ['managed', join(managedDir, 'config.json')],
    ['user', configPath(home)],
  ] as const;
  const endpoints: Endpoint[] = [];
  const problems: string[] = [];
  for (const [source, path] of files) {
    try {
      const { otlp_endpoint: base, otlp_headers, otlp_protocol, otlp_certificate } = readConfigAt(path);
      if (!base) continue;
      const url = new URL(base);
      url.pathname = url.pathname.replace(/(?:\/v1\/logs)?\/?$/, '/v1/logs');
      if (endpoints.some((each) => each.url === url.href)) continue;
      endpoints.push({ source, url: url.href, otlp_headers, otlp_protocol, otlp_certificate });
    } catch (error) {
      problems.push(messageOf(error));
    }
  }
  return { endpoints, problems };
}

/** Without the password or the query that the address may hold. */
export function endpointName({ url }: Endpoint): string {
  const { origin, pathname } = new URL(url);
  return origin + pathname;
}
