import { type Agent, request } from 'node:http';
import type { ResidentEndpoint } from '../../src/agents/claude/install/wiring.ts';

interface PostOptions {
  env?: Record<string, string | undefined>;
  headers?: Record<string, string>;
  agent?: Agent;
  signal?: AbortSignal;
}

/** Posts as Claude Code's `http` hook does, with the allowed variables expanded in the headers. */
export function post(endpoint: ResidentEndpoint, payload: string, { env = {}, headers, ...options }: PostOptions = {}) {
  const expand = (_: string, name: string) => (endpoint.allowedEnvVars.includes(name) && env[name]) || '';
  const own = Object.entries(endpoint.headers).map(([name, value]) => [name, value.replace(/\$(\w+)/, expand)]);
  return new Promise<{ status?: number; body: string }>((resolve, reject) => {
    request(
      endpoint.url,
      { method: 'POST', headers: { ...Object.fromEntries(own), ...headers }, ...options },
      (response) => {
        let body = '';
        response.setEncoding('utf8').on('data', (chunk) => {
          body += chunk;
        });
        response.on('end', () => resolve({ status: response.statusCode, body }));
      },
    )
      .on('error', reject)
      .end(payload);
  });
}
