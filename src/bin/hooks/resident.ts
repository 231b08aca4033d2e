import type { HandleHook } from '../../daemon/resident-server.ts';
import { handleHook } from '../../gateway/handle.ts';
import { adapterFor } from './adapter-for.ts';

export function residentHook(home: string): HandleHook {
  return async (payload, env, hangUp) =>
    handleHook(await adapterFor(payload), payload, {
      home,
      env,
      via: 'http',
      waits: false,
      startedAt: Date.now(),
      hangUp,
    });
}
