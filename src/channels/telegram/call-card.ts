import { isAbsolute, relative } from 'node:path';
import type { Ask, CallRequest } from '../../approval/request.ts';
import { plural } from '../../text/visible.ts';
import type { Attachment } from './api/outbox.ts';
import { previewOf } from './call-preview.ts';
import { block, escapeHtml, fit, line, lines, paragraphs, prose, safe } from './markup.ts';

/** The part of a card that stays the same from start to end. */
export interface Body {
  /** Completes "Claude". Not yet escaped. */
  title: string;
  html: string;
  /** The whole text, when the card cannot hold it. */
  attachment?: Attachment;
}

/** Of a message's 4,096 characters, the heading and the ending keep the rest. */
export const BODY_ROOM = 2600;
const MOST_ASKS = 12;
const MOST_FIELDS = 15;
const REASONS_ROOM = 720;
/** The words that the card puts around the call's own. */
const WORDING_ROOM = 150;

function within(root: string, path: string): string {
  const inner = isAbsolute(path) ? relative(root, path) : path;
  return inner.startsWith('..') || isAbsolute(inner) ? path : inner;
}

function whyOf({ reason, rule }: Ask, root: string): { reason: string; source: string } {
  const file = rule && (isAbsolute(rule.file) ? `${within(root, rule.file)}:${rule.line}` : rule.file);
  return { reason, source: rule ? `rule ${rule.id}, ${file}` : '' };
}

/** One ask for each part. Those that a rule raised come first, so a crowd of unmatched parts cannot bury them. */
function weightiest(asks: Ask[]): Ask[] {
  const weight = ({ rule }: Ask): number => (rule ? (rule.preset ? 1 : 2) : 0);
  const byPart = new Map<string, Ask>();
  for (const ask of asks.toSorted((a, b) => weight(b) - weight(a)))
    if (!byPart.has(ask.part)) byPart.set(ask.part, ask);
  return [...byPart.values()];
}

export function callBody({ id, call, asks, origin }: CallRequest): Body {
  const { action, target = '', body, fields } = previewOf(call);
  const isWhole = (part: string): boolean => part === call.tool || part === String(call.input.command).trim();
  const distinct = weightiest(asks).map((ask) => ({
    part: isWhole(ask.part) ? '' : safe(ask.part),
    ...whyOf(ask, origin.root),
  }));
  const listed = distinct.slice(0, MOST_ASKS);
  const folder = origin.cwd === origin.root ? '' : safe(within(origin.root, origin.cwd));

  const texts = [target, body?.text ?? '', folder, ...listed.map(({ part }) => part), ...fields.slice(0, MOST_FIELDS)];
  const fitted = fit(texts, BODY_ROOM - REASONS_ROOM - WORDING_ROOM);
  const [shownTarget, shownBody, shownFolder, ...others] = fitted;
  const shownFields = others.slice(listed.length);
  const width = Math.floor(REASONS_ROOM / Math.max(2, listed.length));
  const reasons = listed.map(({ reason, source }, index) => {
    const sourceWidth = Math.min(source.length, Math.floor(width / 3));
    return lines(
      others[index] && `<code>${escapeHtml(others[index])}</code>`,
      prose(reason, width - sourceWidth - 5) + (source && ` <i>(${line(source, sourceWidth)})</i>`),
    );
  });

  const unlisted = distinct.length - listed.length;
  const isCut = unlisted > 0 || fields.length > MOST_FIELDS || fitted.some((text, index) => text !== texts[index]);
  const html = paragraphs(
    lines(
      shownTarget && `<code>${escapeHtml(shownTarget)}</code>`,
      shownBody && block(shownBody, body?.language),
      shownFields.length > 0 && block(shownFields.join('\n')),
      shownFolder && `in <code>${escapeHtml(shownFolder)}</code>`,
    ),
    reasons.length > 0 &&
      lines('<b>Why it asks</b>', ...reasons, unlisted > 0 && `<b>And ${plural(unlisted, 'more part')}.</b>`),
  );
  const title = `wants to ${action}`;
  if (!isCut) return { title, html };
  const asked = distinct.map(({ part, reason, source }) => lines(part, safe(lines(reason, source))));
  const text = paragraphs(
    target,
    body?.text,
    lines(...fields),
    folder && `in ${folder}`,
    'Why it asks:',
    lines(...asked),
  );
  return { title, html, attachment: { name: `${id}.${body?.language === 'diff' ? 'diff' : 'txt'}`, text } };
}
