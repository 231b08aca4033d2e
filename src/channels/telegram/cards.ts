import type { Card } from '../../approval/card/card.ts';
import { Failure } from './api/failure.ts';
import { withoutMarkup } from './api/html.ts';
import { type Attachment, type MessagePlace, type Outbox, piecesOf, type SendOptions } from './api/outbox.ts';
import { attachmentOf, cardContent, codeBlock, lines, paragraphs, sourceLine } from './markup.ts';
import type { BotSettings } from './settings.ts';
import type { Topics } from './topics.ts';

/** Where files are forbidden, a long text goes as this many messages at most, each of this many characters. */
const [MOST_PIECES, PIECE] = [10, 3800];
const MOST_REMEMBERED = 1000;

/** The messages that show one card. There are several when a send was repeated because its response was lost. */
interface Copies {
  /** `drawn` is the content that a message shows now, as JSON. */
  places: (MessagePlace & { drawn?: string })[];
  drawing: Promise<void>;
}

/** The cards in the chat. */
export class Cards {
  private readonly copies = new Map<string, Copies>();

  constructor(
    private readonly outbox: Outbox,
    private readonly topics: Topics,
    private readonly settings: BotSettings,
  ) {}

  async show(given: Card, signal: AbortSignal): Promise<MessagePlace> {
    const card = { ...given, source: this.settings.source(given.source) };
    const priority = card.urgency === 'approval' ? 'approval' : 'followUp';
    const options = { priority, signal, ...(await this.topics.of(card.root)) } as const;
    const attachment = attachmentOf(card);
    // The file goes first, so that nobody can approve a cut card whose whole text did not arrive.
    if (attachment)
      await this.attach(attachment, sourceLine(card.source), { ...options, silent: true, patience: 180_000 });
    const content = cardContent(card);
    const place = await this.outbox.send(content, { ...options, silent: card.urgency === 'quiet' });
    this.addCopy(card.id, place, JSON.stringify(content));
    return place;
  }

  /** Notes a message that shows this card. */
  addCopy(id: string, place: MessagePlace, drawn?: string): Copies {
    const copies = this.copies.get(id) ?? { places: [], drawing: Promise.resolve() };
    if (!copies.places.some(({ chat, message }) => chat === place.chat && message === place.message)) {
      copies.places.push({ ...place, drawn });
    }
    this.copies.set(id, copies);
    if (this.copies.size > MOST_REMEMBERED) this.copies.delete(this.copies.keys().next().value ?? '');
    return copies;
  }

  /** Brings every copy up to date. Edits of one card go in order, so the last word stands. */
  redraw(card: Card, place: MessagePlace): Promise<void> {
    const copies = this.addCopy(card.id, place);
    const content = cardContent({ ...card, source: this.settings.source(card.source) });
    const drawn = JSON.stringify(content);
    // Someone is looking at a card that still waits.
    const priority = card.timeout ? 'approval' : 'reply';
    copies.drawing = copies.drawing.then(async () => {
      for (const copy of copies.places) {
        if (drawn !== copy.drawn && (await this.outbox.edit(copy, content, priority))) copy.drawn = drawn;
      }
    });
    return copies.drawing;
  }

  private async attach(attachment: Attachment, source: string, options: SendOptions): Promise<void> {
    try {
      await this.outbox.upload(attachment, withoutMarkup(source), options);
    } catch (error) {
      const [name, text] = [attachment.name, paragraphs(...attachment.paragraphs)];
      if (!(error instanceof Failure) || error.kind !== 'files' || text.length > MOST_PIECES * PIECE) throw error;
      for (const piece of piecesOf(text, PIECE)) {
        await this.outbox.send({ html: lines(`${source} · ${name}`, codeBlock(piece)) }, options);
      }
    }
  }
}
