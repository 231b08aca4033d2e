/** A refusal in the Bot API's own terms. */
export class Refusal extends Error {
  constructor(
    readonly code: number,
    description: string,
    readonly parameters?: object,
  ) {
    super(description);
  }
}

export const badRequest = (why: string, parameters?: object) => new Refusal(400, `Bad Request: ${why}`, parameters);

const TAGS = ['b', 'i', 'u', 's', 'a', 'code', 'pre', 'blockquote', 'tg-spoiler', 'tg-time'];
const ENTITIES: Record<string, string> = { '&amp;': '&', '&lt;': '<', '&gt;': '>', '&quot;': '"' };

function withoutTags(html: string): string {
  const refuse = (why: string) => badRequest(`can't parse entities: ${why}`);
  const open: string[] = [];
  let entities = 0;
  const text = html.replace(/<(\/?)([\w-]+)(?: [^<>]*)?>|&\w+;|[<>&]/g, (token, closes, tag) => {
    if (!tag) {
      if (!ENTITIES[token]) throw refuse(`unescaped "${token}"`);
      return ENTITIES[token];
    }
    if (!TAGS.includes(tag)) throw refuse(`unsupported start tag "${tag}"`);
    if (closes) {
      if (open.pop() !== tag) throw refuse(`unmatched end tag "${tag}"`);
      return '';
    }
    const inCode = open.at(-1) === 'code' || (open.at(-1) === 'pre' && tag !== 'code');
    if (inCode || (tag === 'blockquote' && open.includes(tag))) throw refuse(`"${tag}" cannot nest here`);
    open.push(tag);
    entities++;
    return '';
  });
  if (open.length > 0) throw refuse(`can't find end tag corresponding to start tag "${open.at(-1)}"`);
  // Telegram drops the rest in silence; a test should hear of it.
  if (entities > 100) throw badRequest('ENTITIES_TOO_LONG');
  return text;
}

/** The text as a person would read it. */
export function readText(source: string, parseMode: string | undefined, limit: number): string {
  if (Buffer.byteLength(source) > 32_768) throw badRequest('text is too long');
  if (/\p{Cs}/u.test(source)) throw badRequest('strings must be encoded in UTF-8');
  if (parseMode && parseMode !== 'HTML') throw badRequest('unsupported parse_mode');
  const text = (parseMode ? withoutTags(source) : source)
    .replace(/[\r\u2028-\u202e]/g, '')
    .replace(/[^\P{Cc}\n\t]/gu, ' ')
    .trim();
  if (text.length > limit) throw badRequest('message is too long');
  return text;
}

export interface Button {
  text: string;
  callback_data: string;
}

export function readButtons(markup?: { inline_keyboard?: Button[][] }): Button[] {
  const buttons = markup?.inline_keyboard?.flat() ?? [];
  if (buttons.length > 100) throw badRequest('reply markup is too long');
  for (const { text, callback_data: data } of buttons) {
    if (!text || !data) throw badRequest('text buttons are unallowed in the inline keyboard');
    if (Buffer.byteLength(data) > 64) throw badRequest('BUTTON_DATA_INVALID');
  }
  return buttons;
}

/** The fields of an upload. A file's field becomes `{ name, content }`. */
export function readMultipart(body: string, boundary: string): Record<string, unknown> {
  const fields: Record<string, unknown> = {};
  for (const part of body.split(`--${boundary}`).slice(1, -1)) {
    const split = part.indexOf('\r\n\r\n');
    const [head, content] = [part.slice(0, split), part.slice(split + 4, -2)];
    const name = /filename="?([^"\r]+)/.exec(head)?.[1];
    const isJson = !name && /^(\{|-?\d+$|true$|false$)/.test(content);
    fields[/\bname="([^"]+)"/.exec(head)?.[1] ?? ''] = name
      ? { name, content }
      : isJson
        ? JSON.parse(content)
        : content;
  }
  return { ...fields, document: fields[String(fields.document).replace('attach://', '')] };
}
