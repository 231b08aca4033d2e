import { Lexer, type MarkedToken, type Token, type Tokens } from 'marked';
import { escapeHtml, withoutMarkup } from './html.ts';

/** Telegram drops the formatting past a hundred entities, and the rest of a card needs some. */
const MOST_ENTITIES = 70;
/** How many characters rendering may add. A message keeps that much room. */
const MOST_GROWTH = 100;

/** The lexer recurses once for each level of quote, list or emphasis. */
const NESTS_DEEPLY = /(?:(?:[>*_]|[-+] |\d[.)] ) *){40}/;

/** Turns tokens into the few tags that Telegram has. Whatever it has no tag for is shown as it was written. */
class Renderer {
  private entities = 0;
  /** The names after code fences, which become attributes. */
  languages = '';

  all(tokens: Token[]): string {
    return tokens.map((token) => this.one(token as MarkedToken)).join('');
  }

  private tag(name: string, html: string): string {
    return html.trim() && this.entities++ < MOST_ENTITIES ? `<${name}>${html}</${name}>` : html;
  }

  private one(token: MarkedToken): string {
    const ending = /\n*$/.exec(token.raw)?.[0];
    switch (token.type) {
      case 'heading':
        return this.tag('b', this.all(token.tokens)) + ending;
      case 'paragraph':
        return this.all(token.tokens) + ending;
      case 'text':
        return token.tokens
          ? this.all(token.tokens) + (token.text.endsWith('\n') ? '' : ending)
          : escapeHtml(token.raw);
      case 'strong':
        return this.tag('b', this.all(token.tokens));
      case 'em':
        return this.tag('i', this.all(token.tokens));
      case 'del':
        // One tilde is far more often a home folder or "about".
        return token.raw.startsWith('~~') ? this.tag('s', this.all(token.tokens)) : escapeHtml(token.raw);
      case 'codespan':
        return this.tag('code', escapeHtml(token.text));
      case 'code':
        return this.code(token) + ending;
      case 'table':
        return this.tag('pre', escapeHtml(token.raw.trimEnd())) + ending;
      case 'list':
        return token.items.map((item, index) => this.item(token, item, index)).join('\n') + ending;
      case 'link':
        // The address is always in sight, so that a label cannot disguise it.
        return token.raw[0] === '[' ? `${this.all(token.tokens)} (${escapeHtml(token.href)})` : escapeHtml(token.raw);
      default:
        return escapeHtml(token.raw);
    }
  }

  private code({ text, lang = '' }: Tokens.Code): string {
    if (!/^[\w+-]{1,20}$/.test(lang)) return this.tag('pre', escapeHtml(text));
    this.languages += lang;
    this.entities++;
    const html = this.tag('pre', escapeHtml(text));
    return html.replace(/^<pre>(.*)<\/pre>$/s, (_, code) => `<pre><code class="language-${lang}">${code}</code></pre>`);
  }

  private item({ ordered, start }: Tokens.List, { task, checked, tokens }: Tokens.ListItem, index: number): string {
    const mark = task ? (checked ? '☑' : '☐') : ordered ? `${Number(start) + index}.` : '•';
    const parts = tokens.map((token) => {
      const html = this.one(token as MarkedToken).trimEnd();
      return token.type === 'list' ? html.replace(/<pre>.*?<\/pre>|^/gms, (code) => code || '  ') : html;
    });
    return `${mark} ${parts.filter(Boolean).join('\n')}`;
  }
}

function letters(text: string): number {
  return text.match(/\p{L}/gu)?.length ?? 0;
}

/** Markdown as Telegram's HTML. A person may approve what they read, so a text that would lose a word stays as it is. */
export function markdownHtml(source: string): string {
  if (NESTS_DEEPLY.test(source)) return escapeHtml(source);
  const renderer = new Renderer();
  const html = renderer.all(Lexer.lex(source)).trim();
  const shown = withoutMarkup(html);
  const isWhole = letters(shown + renderer.languages) >= letters(source.replace(/(?<=[-*+.] )\[x\]/gi, ''));
  return isWhole && shown.length <= source.length + MOST_GROWTH ? html : escapeHtml(source);
}
