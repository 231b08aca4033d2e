import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';

/** With a string for `input`, it is a call of a freeform tool. */
export interface ModelCall {
  tool: string;
  input: object | string;
}

type Reply = string | ModelCall;

function stream(response: ServerResponse, events: (string | Record<string, unknown>)[]): void {
  const lines = events.map((event) =>
    typeof event === 'string'
      ? `data: ${event}`
      : `${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}`,
  );
  response.writeHead(200, { 'content-type': 'text/event-stream' }).end(`${lines.join('\n\n')}\n\n`);
}

function responses(reply: Reply, id: string, response: ServerResponse): void {
  const item =
    typeof reply === 'string'
      ? { type: 'message', role: 'assistant', id, content: [{ type: 'output_text', text: reply }] }
      : typeof reply.input === 'string'
        ? { type: 'custom_tool_call', call_id: id, name: reply.tool, input: reply.input }
        : { type: 'function_call', call_id: id, name: reply.tool, arguments: JSON.stringify(reply.input) };
  const usage = { input_tokens: 10, output_tokens: 5, total_tokens: 15 };
  stream(response, [
    { type: 'response.created', response: { id } },
    { type: 'response.output_item.done', item },
    { type: 'response.completed', response: { id, usage } },
  ]);
}

function chatCompletion(reply: Reply, id: string, response: ServerResponse, streams: boolean): void {
  const callOf = ({ tool: name, input }: ModelCall) =>
    typeof input === 'string'
      ? { index: 0, id, type: 'custom', custom: { name, input } }
      : { index: 0, id, type: 'function', function: { name, arguments: JSON.stringify(input) } };
  const isText = typeof reply === 'string';
  const message = {
    role: 'assistant',
    ...(isText ? { content: reply } : { content: null, tool_calls: [callOf(reply)] }),
  };
  const finish_reason = isText ? 'stop' : 'tool_calls';
  const head = {
    id,
    created: 1,
    model: 'scripted',
    usage: { prompt_tokens: 10, completion_tokens: 5, total_tokens: 15 },
  };
  if (!streams) {
    const whole = { ...head, object: 'chat.completion', choices: [{ index: 0, message, finish_reason }] };
    return void response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(whole));
  }
  const chunk = (choice: object) => ({ ...head, object: 'chat.completion.chunk', choices: [{ index: 0, ...choice }] });
  stream(response, [chunk({ delta: message }), chunk({ delta: {}, finish_reason }), '[DONE]']);
}

function generatedContent(reply: Reply, id: string, response: ServerResponse, streams: boolean): void {
  const part =
    typeof reply === 'string' ? { text: reply } : { functionCall: { id, name: reply.tool, args: reply.input } };
  const whole = {
    candidates: [{ content: { role: 'model', parts: [part] }, finishReason: 'STOP', index: 0 }],
    usageMetadata: { promptTokenCount: 10, candidatesTokenCount: 5, totalTokenCount: 15 },
  };
  if (streams) stream(response, [whole]);
  else response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(whole));
}

/** OpenAI's two APIs and Google's on loopback, replying from a script. */
export class OtherModels {
  script: (Reply | (() => Reply))[] = [];
  /** The conversation in the latest request, as JSON. */
  heard = '';
  private lastId = 0;
  private readonly server = createServer({ requestTimeout: 0 }, (request, response) => {
    json(request).then(
      (body) => this.answer(request.url ?? '', body, response),
      () => response.writeHead(404).end(),
    );
  });

  static async start(): Promise<OtherModels> {
    const model = new OtherModels();
    await once(model.server.listen(0, '127.0.0.1'), 'listening');
    return model;
  }

  get url(): string {
    return `http://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
  }

  stop(): void {
    this.server.close().closeAllConnections();
  }

  /** The clients also ask for titles and summaries, with no tools on offer or in a fixed format. */
  private next(isAside: boolean, conversation: unknown): Reply {
    if (isAside) return 'ok';
    this.heard = JSON.stringify(conversation);
    const step = this.script.shift() ?? 'Done.';
    return typeof step === 'function' ? step() : step;
  }

  private answer(url: string, body, response: ServerResponse): void {
    const id = `call_${++this.lastId}`;
    if (url === '/v1/responses') responses(this.next(Boolean(body.text?.format), body.input), id, response);
    else if (url === '/v1/chat/completions')
      chatCompletion(this.next(!body.tools?.length, body.messages), id, response, body.stream);
    else if (/generateContent/i.test(url)) {
      const hasTools = body.tools?.some((each) => each.functionDeclarations?.length);
      generatedContent(this.next(!hasTools, body.contents), id, response, url.includes(':stream'));
    } else response.writeHead(404).end();
  }
}
