import { titlesOf } from '../../agents/agent.ts';
import { flowed } from '../../text/visible.ts';
import type { Notice } from '../request.ts';
import { type Block, plain, quoted, strong } from './blocks.ts';
import { safeLine } from './wording.ts';

export function noticeBlocks(notice: Notice): Block[] {
  const { model, product } = titlesOf(notice.origin.agent);
  switch (notice.kind) {
    case 'call': {
      const leads = { allow: 'Allowed', deny: 'Denied', 'ask-remote': 'Asked', pass: `Left to ${product}` };
      return [
        { kind: 'name', lead: leads[notice.verdict], text: safeLine(notice.summary, 280) },
        plain(safeLine(flowed(notice.reason), 160)),
      ];
    }
    case 'summary':
      return [];
    case 'start':
      return [strong(`${model} has started`)];
    case 'died':
      return [
        strong(`${product} has gone`),
        plain('It crashed, was killed or lost its terminal. Resume the session at the machine.'),
      ];
    case 'stuck':
      return [
        strong(`${model} waits at a dialog that afk cannot answer`),
        plain('Nothing goes on until someone answers it at the terminal.'),
      ];
    case 'stop':
      return [strong(`${model} has finished`), ...quoted(notice.message)];
    case 'failure':
      return [strong(`${model} stopped on an error: \`${safeLine(notice.error, 100)}\``), ...quoted(notice.message)];
  }
}
