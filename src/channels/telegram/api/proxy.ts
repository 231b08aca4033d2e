import { type ClientRequest, Agent as HttpAgent } from 'node:http';
import { Agent as HttpsAgent } from 'node:https';
import type { Socket } from 'node:net';
import { type ConnectionOptions, createSecureContext, rootCertificates } from 'node:tls';
import { HttpsProxyAgent } from 'https-proxy-agent';
import type { Environment } from '../../../core/session.ts';

// Stated outright, so that NODE_TLS_REJECT_UNAUTHORIZED cannot turn it off.
const VERIFIED = { rejectUnauthorized: true };

// Node gives up on an address after 250 ms if the host has another, so a slow link with no IPv6 would never connect.
const CONNECTION = { keepAlive: true, autoSelectFamilyAttemptTimeout: 5000 };

class Tunnel extends HttpsProxyAgent<string> {
  constructor(
    proxy: string,
    private readonly trust: ConnectionOptions,
  ) {
    super(proxy, { ...CONNECTION, timeout: 60_000 });
  }

  /** The library passes a proxy's refusal on as the server's response, whose body could then pose as Telegram's. */
  override async connect(
    request: ClientRequest,
    options: Parameters<HttpsProxyAgent<string>['connect']>[1],
  ): Promise<Socket> {
    let status = 0;
    request.once('proxyConnect', ({ statusCode }) => {
      status = statusCode;
    });
    const socket = await super.connect(request, Object.assign(options, this.trust));
    if (status === 200) return socket;
    socket.destroy();
    throw Object.assign(new Error('proxy refused'), { code: `the proxy answered ${status}` });
  }
}

function isExempt({ hostname, port }: URL, noProxy: string): boolean {
  return noProxy
    .toLowerCase()
    .split(/[\s,]+/)
    .some((entry) => {
      const suffix = `.${entry.replace(/^\*?\./, '')}`;
      return entry === '*' || `.${hostname}`.endsWith(suffix) || `.${hostname}:${port || 443}`.endsWith(suffix);
    });
}

/** The proxy that the environment names for `root`. A plain http address never gets one: it would read the token. */
export function proxyIn(env: Environment, root: URL): string | undefined {
  const named = (env.https_proxy || env.HTTPS_PROXY)?.trim();
  if (!named || root.protocol !== 'https:' || isExempt(root, env.no_proxy || env.NO_PROXY || ',')) return undefined;
  const proxy = named.includes('://') ? named : `http://${named}`;
  return /^https?:/i.test(proxy) && URL.canParse(proxy) ? proxy : undefined;
}

/**
 * A repository can set both HTTPS_PROXY and NODE_EXTRA_CA_CERTS, which together would let it read and forge
 * the traffic. So through a proxy from the environment only Node's own root certificates count.
 */
export function agentFor(root: URL, configured: string | undefined, env: Environment): HttpAgent {
  if (configured) return new Tunnel(configured, VERIFIED);
  const proxy = proxyIn(env, root);
  if (proxy)
    return new Tunnel(proxy, { ...VERIFIED, secureContext: createSecureContext({ ca: [...rootCertificates] }) });
  return root.protocol === 'https:' ? new HttpsAgent({ ...CONNECTION, ...VERIFIED }) : new HttpAgent(CONNECTION);
}
