import { Api, type RawApi } from 'grammy';
import type { Environment } from '../../../core/session.ts';
import type { Config } from '../../../state/config.ts';
import { failureOf } from './failure.ts';
import { agentFor } from './proxy.ts';

type Method = keyof RawApi;
type Payload<Name extends Method> = Name extends 'getMe' | 'getWebhookInfo' ? object : Parameters<RawApi[Name]>[0];

export interface Client {
  /** Rejects only with a `Failure`. */
  call<Name extends Method>(
    method: Name,
    payload: Payload<Name>,
    signal?: AbortSignal,
  ): Promise<Awaited<ReturnType<RawApi[Name]>>>;
  /** Drops every connection. Later calls open new ones. */
  hangUp(): void;
}

const SLOW: Method[] = ['getUpdates', 'sendDocument'];
/** grammY's methods that take no payload. */
const BARE: Method[] = ['getMe', 'getWebhookInfo'];

export function connect(token: string, config: Config, env: Environment): Client {
  const apiRoot = config.telegram_api_root ?? 'https://api.telegram.org';
  const agent = agentFor(new URL(apiRoot), config.telegram_proxy, env);
  const apiWith = (timeoutSeconds: number): RawApi =>
    new Api(token, { apiRoot, timeoutSeconds, baseFetchConfig: { agent, redirect: 'error' } }).raw;
  const [quick, patient] = [apiWith(15), apiWith(60)];
  return {
    async call(method, payload, signal) {
      const send = (SLOW.includes(method) ? patient : quick)[method] as (...args: unknown[]) => never;
      try {
        return await (BARE.includes(method) ? send(signal) : send(payload, signal));
      } catch (error) {
        throw failureOf(error);
      }
    },
    hangUp: () => agent.destroy(),
  };
}
