import { statSync } from 'node:fs';
import { followLines } from './follow-lines.ts';

const COUNTERS = ['input_tokens', 'cache_creation_input_tokens', 'cache_read_input_tokens', 'output_tokens'] as const;

type Usage = Record<(typeof COUNTERS)[number], number>;

interface Denial {
  tool_name: string;
  tool_use_id: string;
  tool_input: unknown;
}

/** The figures of `claude -p` that a transcript can tell. As there, they leave out subagents. */
export interface Totals {
  num_turns: number;
  usage: Usage;
  permission_denials: Denial[];
}

type Block =
  { type: 'tool_use'; id: string; name: string; input: unknown } | { type: 'tool_result'; tool_use_id: string };

interface Entry {
  type?: string;
  subtype?: string;
  timestamp?: string;
  isSidechain?: boolean;
  toolDenialKind?: string;
  permissionDecision?: { decision?: string };
  message?: { id?: string; usage?: Partial<Usage>; content?: string | Block[] };
}

/** Adds up a run's part of a transcript as it grows. A resumed session's earlier turns do not count. */
export class TranscriptTotals {
  private readonly entries: () => Entry[];
  /** By message, since each block of a reply has a line of its own that repeats the usage. */
  private readonly replies = new Map<string | undefined, Partial<Usage>>();
  private readonly openCalls = new Map<string, Denial>();
  private readonly denials: Denial[] = [];
  private turnEndedAt = 0;

  constructor(
    transcript: string,
    private readonly since: number,
    isResumed: boolean,
  ) {
    this.entries = followLines(transcript, isResumed ? statSync(transcript, { throwIfNoEntry: false })?.size : 0);
  }

  /** Reads on, and gives the time at which the transcript's latest turn ended. */
  read(): number {
    for (const entry of this.entries()) {
      if (!entry.isSidechain && Date.parse(entry.timestamp ?? '') >= this.since) this.add(entry);
    }
    return this.turnEndedAt;
  }

  totals(): Totals {
    const sum = (counter: keyof Usage): number =>
      [...this.replies.values()].reduce((total, usage) => total + (usage[counter] ?? 0), 0);
    const usage = Object.fromEntries(COUNTERS.map((counter) => [counter, sum(counter)])) as Usage;
    return { num_turns: this.replies.size, usage, permission_denials: this.denials };
  }

  private add({ type, subtype, timestamp = '', message, toolDenialKind, permissionDecision }: Entry): void {
    if (subtype === 'turn_duration') this.turnEndedAt = Date.parse(timestamp);
    if (!message) return;
    if (type === 'assistant') this.replies.set(message.id, message.usage ?? {});
    for (const block of Array.isArray(message.content) ? message.content : []) {
      if (block.type === 'tool_use') {
        this.openCalls.set(block.id, { tool_name: block.name, tool_use_id: block.id, tool_input: block.input });
      } else if (block.type === 'tool_result') {
        const call = this.openCalls.get(block.tool_use_id);
        if (call && (toolDenialKind || permissionDecision?.decision === 'reject')) this.denials.push(call);
        this.openCalls.delete(block.tool_use_id);
      }
    }
  }
}
