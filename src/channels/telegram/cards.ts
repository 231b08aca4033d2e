import type { Switchboard } from '../../approval/channel.ts';
import type { Outcome, Request } from '../../approval/request.ts';
import type { Content, Outbox, Place } from './api/outbox.ts';
import type { Body } from './call-card.ts';
import { bodyOf, renderCard, type View } from './card.ts';
import { originLine, withoutMarkup } from './markup.ts';
import type { Settings } from './settings.ts';
import type { Topics } from './topics.ts';

interface Card {
  view: View;
  /** The request that the view was made from. Held weakly: it can be megabytes. */
  source: WeakRef<Request>;
  /** More than one when a send was repeated because its response was lost. */
  copies: { place: Place; drawn?: string }[];
  drawing: Promise<void>;
}

function shown({ title, html, attachment }: Body): Pick<View, 'title' | 'html' | 'attached'> {
  return { title, html, attached: attachment?.name };
}

/** The cards in the chat, each kept in step with its request. */
export class Cards {
  private readonly cards = new Map<string, Card>();

  constructor(
    private readonly switchboard: Switchboard,
    private readonly settings: Settings,
    private readonly outbox: Outbox,
    private readonly topics: Topics,
  ) {}

  async show(request: Request, signal: AbortSignal): Promise<Place> {
    const body = bodyOf(request);
    const card = this.cardOf(request, body);
    const priority = request.kind === 'follow-up' ? 'followUp' : 'approval';
    const delivery = { priority, signal, ...(await this.topics.of(request.origin.root)) } as const;
    if (body.attachment) {
      // First, so that buttons never stand under a text whose remainder did not arrive.
      const caption = withoutMarkup(originLine(request.origin));
      await this.outbox.upload(body.attachment, caption, { ...delivery, silent: true, patience: 180_000 });
    }
    const content = this.render(request, card);
    const silent = request.kind === 'follow-up' && request.after === 'start';
    const place = await this.outbox.send(content, { ...delivery, silent });
    this.addCopy(request, place, JSON.stringify(content));
    return place;
  }

  viewOf(request: Request): View {
    return this.cardOf(request).view;
  }

  /** Notes a message that shows this request. */
  addCopy(request: Request, place: Place, drawn?: string): void {
    const { copies } = this.cardOf(request);
    const isKnown = copies.some((copy) => copy.place.chat === place.chat && copy.place.message === place.message);
    if (!isKnown) copies.push({ place, drawn });
  }

  /** Brings every copy up to date. Edits of one card go in order, so the last word stands. */
  redraw(request: Request, outcome?: Outcome): Promise<void> {
    const card = this.cardOf(request);
    if (outcome) card.view.outcome = outcome;
    else if (card.source.deref() !== request && !card.view.outcome) {
      // After a restart a request is abridged until its hook comes back with the whole of it.
      Object.assign(card.view, shown(bodyOf(request)));
      card.source = new WeakRef(request);
    }
    card.drawing = card.drawing.then(async () => {
      for (const copy of card.copies) {
        const content = this.render(request, card);
        const drawn = JSON.stringify(content);
        // Someone is looking at a card that still waits.
        const priority = card.view.outcome ? 'reply' : 'approval';
        if (drawn !== copy.drawn && (await this.outbox.edit(copy.place, content, priority))) copy.drawn = drawn;
      }
    });
    return card.drawing;
  }

  private render(request: Request, { view }: Card): Content {
    return renderCard(request, view, this.settings.read().allow_all_tools);
  }

  private cardOf(request: Request, body?: Body): Card {
    const known = this.cards.get(request.id);
    if (known) return known;
    const tracked = new Set(this.switchboard.requests().map((one) => one.request.id));
    for (const id of this.cards.keys()) if (!tracked.has(id)) this.cards.delete(id);
    const progress = { answers: [], picked: new Set<number>() };
    const view = { ...shown(body ?? bodyOf(request)), progress, choosingScope: false };
    const card = { view, source: new WeakRef(request), copies: [], drawing: Promise.resolve() };
    this.cards.set(request.id, card);
    return card;
  }
}
