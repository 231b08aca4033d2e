import { safeLine } from '../../approval/card/wording.ts';
import { type Config, readConfig, updateConfig } from '../../state/config.ts';
import { machineName } from '../../state/machine.ts';
import { messageOf } from '../../user-error.ts';

/** The config as it stands now, for a channel that outlives edits to it. */
export class BotSettings {
  private config: Config;
  /** Groups that became supergroups, in case the new id cannot be saved. */
  private readonly moves = new Map<number, number>();

  constructor(
    readonly home: string,
    private readonly log: (line: string) => void,
  ) {
    this.config = readConfig(home);
  }

  /** While the file is broken, the last good one holds. */
  read(): Config {
    try {
      this.config = readConfig(this.home);
    } catch {
      // `afk status` and every verdict already name the fault.
    }
    return this.config;
  }

  chat(): number | undefined {
    const chat = this.read().telegram_chat_id;
    return chat && (this.moves.get(chat) ?? chat);
  }

  /** A message's source. In a group, where several people's bots may post, it also names the machine. */
  source([project = '', ...others]: string[]): string[] {
    const isGroup = (this.chat() ?? 0) < 0;
    return [project, ...(isGroup ? [safeLine(machineName(this.home, this.config), 40)] : []), ...others];
  }

  /** Who may answer. A private chat's id is its owner's. */
  users(): number[] {
    const { telegram_chat_id: chat = 0, telegram_user_ids: listed = [] } = this.read();
    return chat > 0 ? [chat, ...listed] : listed;
  }

  async move(from: number, to: number): Promise<void> {
    if (from !== this.chat()) return;
    this.moves.set(from, to);
    await updateConfig(this.home, { telegram_chat_id: to }).catch((error) =>
      this.log(`cannot save the group's new id: ${messageOf(error)}`),
    );
  }
}

/** Why none of these people can answer in a chat, as far as its id tells. A private chat's id is its owner's. */
export function whyOutOfReach(people: number[], chat: number): string | undefined {
  if (chat > 0) return people.includes(chat) ? undefined : 'afk is paired with a private chat that none of them is in';
  return people.length > 0 ? undefined : 'none of them is in `telegram_user_ids`, and the rule waits for `afk trust`';
}
