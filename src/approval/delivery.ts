import { APPROVERS_CHANNEL } from '../core/person.ts';
import { messageOf } from '../user-error.ts';
import { approversOf, cardOf } from './card/card.ts';
import type { Channel, ChannelLink } from './channel.ts';
import { isUnconfirmedDenial } from './outcome.ts';
import type { Request } from './request.ts';
import type { DeliveryReport, RequestEvent } from './transition.ts';

/** How long a request with no dialog behind it waits for a channel that is down. */
const UNREACHABLE_AFTER = 30_000;
/** A card is not redrawn for a deadline that moved by less. */
const NOTICEABLE_SHIFT = 5000;

/** Whether an event that neither ends nor parks a request leaves its card out of date. */
export function changesCard({ kind }: RequestEvent, before: Request, after: Request): boolean {
  if (kind === 'progress' || kind === 'rule-undone' || kind === 'session') return true;
  if (kind !== 'delivered') return isUnconfirmedDenial(before) && !isUnconfirmedDenial(after);
  // A tap can arrive before the receipt does, and the card could not be redrawn without one.
  const isUntouched = after.state.kind === 'open' && Object.keys(after.state.progress).length === 0;
  return !isUntouched || after.deadline - before.deadline >= NOTICEABLE_SHIFT;
}

/** Sends each request's card to the channel, keeps it up to date, and reports back what became of it. */
export class Delivery {
  private link: ChannelLink = {};
  private readonly sending = new Map<string, { since: number; controller: AbortController }>();
  private readonly updating = new Set<Promise<void>>();

  constructor(private readonly tell: (id: string, event: RequestEvent) => void) {}

  /** Cancels all sends. Returns whether a channel was replaced, since taps on its cards do not reach the new one. */
  use(link: ChannelLink): boolean {
    const replaces = this.link.channel !== undefined;
    for (const id of this.sending.keys()) this.cancel(id);
    this.link = link;
    return replaces;
  }

  /** Does nothing if the card is out or on its way. */
  show(request: Request): void {
    if (!('progress' in request.state) || request.delivery || this.sending.has(request.id)) return;
    const why = obstacleTo(request, this.link);
    if (why) this.tell(request.id, { kind: 'end', outcome: { kind: 'undeliverable', why } });
    else if (this.link.channel) void this.send(request, this.link.channel);
  }

  /** Resolves with whether there was a card to redraw, on a channel that is still in use. */
  async update(request: Request): Promise<boolean> {
    const { channel } = this.link;
    if (request.state.kind === 'ended') this.cancel(request.id);
    if (!request.delivery || !channel) return false;
    const updated = channel.update(request.delivery.receipt, cardOf(request));
    this.updating.add(updated);
    await updated.finally(() => this.updating.delete(updated));
    return channel === this.link.channel;
  }

  async allUpdated(): Promise<void> {
    await Promise.all(this.updating);
  }

  /** While a dialog is open there is nothing to gain by giving up, so those keep trying. */
  giveUpIfUnreachable({ id, terminal, parkedAt }: Request): void {
    if (parkedAt !== undefined) return;
    const since = this.sending.get(id)?.since ?? Date.now();
    const why = terminal !== 'showing' && Date.now() - since >= UNREACHABLE_AFTER && this.problem();
    if (why) this.tell(id, { kind: 'end', outcome: { kind: 'undeliverable', why } });
  }

  reportOn({ delivery, deadline, onTimeout }: Request): DeliveryReport | undefined {
    const { channel } = this.link;
    if (!channel) return undefined;
    if (!delivery) return { problem: this.problem(), heardAll: false };
    return { heardAll: onTimeout === 'allow' && channel.heardAll(delivery.at, deadline) };
  }

  private problem(): string | undefined {
    const health = this.link.channel?.health();
    return health?.ok === false ? health.detail : undefined;
  }

  private cancel(id: string): void {
    this.sending.get(id)?.controller.abort();
    this.sending.delete(id);
  }

  private async send(request: Request, channel: Channel): Promise<void> {
    const { id } = request;
    const controller = new AbortController();
    this.sending.set(id, { since: Date.now(), controller });
    try {
      const receipt = await channel.show(cardOf(request), controller.signal);
      if (channel !== this.link.channel) return;
      this.sending.delete(id);
      this.tell(id, { kind: 'delivered', receipt });
    } catch (error) {
      if (controller.signal.aborted) return;
      this.sending.delete(id);
      this.tell(id, { kind: 'end', outcome: { kind: 'undeliverable', why: messageOf(error) } });
    }
  }
}

function obstacleTo(request: Request, { channel, problem }: ChannelLink): string | undefined {
  const approvers = approversOf(request)?.ids;
  if (approvers?.length === 0) return 'the rules that ask have no approver in common';
  if (channel) return undefined;
  return problem ?? (approvers && `only its approvers can allow it, and ${APPROVERS_CHANNEL.title} is not set up`);
}
