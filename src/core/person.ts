/** Whoever answers a request: an id within a channel. */
export interface Person {
  /** The channel's name. */
  via: string;
  id?: number;
  name: string;
}

/** The terminal, where whoever sits at it may answer, and so has no id. */
export const TERMINAL = 'cli';

/** The numbers in a rule's `approvers` are ids in this channel. */
export const APPROVERS_CHANNEL = { via: 'telegram', title: 'Telegram' };

export function isApprover({ via, id }: Person, approvers: number[]): boolean {
  return via === APPROVERS_CHANNEL.via && id !== undefined && approvers.includes(id);
}

/** `Ann (111), 222`. The id stays, since a name is only what a policy calls it. */
export function listApprovers(approvers: number[], names: Record<string, string> = {}): string {
  return approvers.map((id) => (names[id] ? `${names[id]} (${id})` : id)).join(', ');
}
