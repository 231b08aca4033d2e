import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';

interface Block {
  type: string;
  text?: string;
  content?: string | Block[];
  is_error?: boolean;
}

interface ModelRequest {
  model: string;
  stream?: boolean;
  system?: Block[];
  tools?: { input_schema?: object }[];
  messages: { role: string; content: string | Block[] }[];
}

export interface Call {
  tool: string;
  input: object;
}

type Reply = string | Call | (string | Call)[] | { status: number; error: { type: string; message: string } };

/** One reply of the model. A function is called when its turn comes, and may hold the reply back. */
export type Step = Reply | ((request: ModelRequest) => Reply | Promise<Reply>);

/** Tells a subagent's requests from the main thread's. */
const SUBAGENT_MARK = 'SUBAGENT';

export function bash(command: string, more: object = {}): Call {
  return { tool: 'Bash', input: { command, description: 'Run a command', ...more } };
}

export function subagent(): Call {
  const input = { description: 'Help out', prompt: SUBAGENT_MARK, subagent_type: 'general-purpose' };
  return { tool: 'Agent', input: { ...input, run_in_background: true } };
}

/** A reply that never comes. */
export const silence: Step = () => new Promise(() => {});

export function textOf(content: string | Block[] = ''): string {
  return typeof content === 'string' ? content : content.map((block) => block.text ?? textOf(block.content)).join('\n');
}

function stream(message: { content: Record<string, unknown>[]; stop_reason: string; usage: object }): string {
  const events = [
    { type: 'message_start', message: { ...message, content: [], stop_reason: null } },
    ...message.content.flatMap((block, index) => {
      const isText = block.type === 'text';
      const delta = isText
        ? { type: 'text_delta', text: block.text }
        : { type: 'input_json_delta', partial_json: JSON.stringify(block.input) };
      return [
        { type: 'content_block_start', index, content_block: { ...block, ...(isText ? { text: '' } : { input: {} }) } },
        { type: 'content_block_delta', index, delta },
        { type: 'content_block_stop', index },
      ];
    }),
    { type: 'message_delta', delta: { stop_reason: message.stop_reason }, usage: message.usage },
    { type: 'message_stop' },
  ];
  return events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join('');
}

/** The Messages API on loopback, replying from a script. */
export class ScriptedModel {
  script: Step[] = [];
  subagentScript: Step[] = [];
  /** The main thread's requests, oldest first. */
  readonly requests: ModelRequest[] = [];
  private lastId = 0;
  private readonly server = createServer({ requestTimeout: 0 }, (request, response) => {
    if (!request.url?.match(/^\/v1\/messages(\?|$)/)) return void response.writeHead(404).end();
    json(request).then(
      (body) => this.reply(body as ModelRequest, response),
      () => response.destroy(),
    );
  });

  static async start(): Promise<ScriptedModel> {
    const model = new ScriptedModel();
    await once(model.server.listen(0, '127.0.0.1'), 'listening');
    return model;
  }

  get url(): string {
    return `http://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
  }

  /** All the text of the latest request. */
  get heard(): string {
    return (this.requests.at(-1)?.messages ?? []).map(({ content }) => textOf(content)).join('\n');
  }

  /** The tool results in the latest request. */
  get results(): { isError: boolean; text: string }[] {
    return (this.requests.at(-1)?.messages ?? [])
      .flatMap(({ content }) => (typeof content === 'string' ? [] : content))
      .filter(({ type }) => type === 'tool_result')
      .map((block) => ({ isError: block.is_error === true, text: textOf(block.content) }));
  }

  stop(): void {
    this.server.close().closeAllConnections();
  }

  private nextStep(request: ModelRequest): Step {
    // The client also asks for titles and summaries, with no tools on offer.
    if (!request.tools?.some((tool) => tool.input_schema)) return 'ok';
    if (textOf(request.messages[0]?.content).includes(SUBAGENT_MARK)) return this.subagentScript.shift() ?? 'Done.';
    this.requests.push(request);
    return this.script.shift() ?? 'Done.';
  }

  private async reply(request: ModelRequest, response: ServerResponse): Promise<void> {
    const step = this.nextStep(request);
    const reply = typeof step === 'function' ? await step(request) : step;
    if (typeof reply === 'object' && 'status' in reply) {
      response.writeHead(reply.status, { 'content-type': 'application/json', 'x-should-retry': 'false' });
      return void response.end(JSON.stringify({ type: 'error', error: reply.error }));
    }
    const content = [reply]
      .flat()
      .map((part) =>
        typeof part === 'string'
          ? { type: 'text', text: part }
          : { type: 'tool_use', id: `toolu_${++this.lastId}`, name: part.tool, input: part.input },
      );
    const message = {
      id: `msg_${++this.lastId}`,
      type: 'message',
      role: 'assistant',
      model: request.model,
      content,
      stop_reason: content.some(({ type }) => type === 'tool_use') ? 'tool_use' : 'end_turn',
      usage: { input_tokens: 10, output_tokens: 5 },
    };
    response.writeHead(200, { 'content-type': request.stream ? 'text/event-stream' : 'application/json' });
    response.end(request.stream ? stream(message) : JSON.stringify(message));
  }
}
