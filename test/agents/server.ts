// The scripted model's server. Each conversation is played by one generator, which yields replies and gets results.
import { once } from 'node:events';
import { appendFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { type Call, type Entry, type Json, newId, type Protocol, type Reply } from './protocols.ts';

/** What came back: the result of each call of the last reply, and all that the conversation has been told. */
export interface Heard {
  results: string[];
  told: string;
}

export type Script<Result = void> = AsyncGenerator<Call[] | string, Result, Heard>;

interface Conversation {
  name: string;
  script: Script<string>;
  calls: string[];
  turns: number;
}

/** `begin` gives the script for a new conversation, or nothing for the agent's own errands, such as finding a title. */
export async function serve(
  protocol: Protocol,
  begin: (told: string) => { name: string; script: Script<string> } | undefined,
  transcript: string,
) {
  const byCall = new Map<string | undefined, Conversation>();
  const errors: unknown[] = [];

  async function answer(entries: Entry[], hasTools: boolean): Promise<Reply> {
    const told = entries.flatMap(({ id, text }) => (id ? [] : text)).join('\n');
    let conversation = byCall.get(entries.find(({ id }) => id)?.id);
    if (!conversation) {
      const begun = hasTools && begin(told);
      if (!begun) return 'Nothing to do.';
      conversation = { ...begun, calls: [], turns: 0 };
    }
    const { name, script, calls } = conversation;
    const log = (text: string) => appendFileSync(transcript, `\n--- ${name}, ${new Date().toISOString()}\n${text}\n`);
    const results = calls.map((call) => entries.find(({ id }) => id === call)?.text ?? '');
    log(conversation.turns++ === 0 ? told : results.join('\n'));
    const { value = 'Nothing more to do.' } = await script.next({ results, told });
    log(`> ${JSON.stringify(value)}`);
    const reply = typeof value === 'string' ? value : value.map((call) => ({ ...call, id: newId('call') }));
    conversation.calls = typeof reply === 'string' ? [] : reply.map(({ id }) => id);
    for (const id of conversation.calls) byCall.set(id, conversation);
    return reply;
  }

  const server = createServer(async (request, response) => {
    if (!protocol.path.test(request.url!)) return void response.writeHead(404).end();
    const body: Json = await json(request);
    const reply = await answer(protocol.read(body), protocol.hasTools(body)).catch((error) => {
      errors.push(error);
      return 'The script of the model failed.';
    });
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    for (const event of protocol.events(reply, body))
      response.write(`${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`);
    response.end();
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    errors,
    turns: () => Object.fromEntries([...byCall.values()].map(({ name, turns }) => [name, turns])),
    close: () => server.close().closeAllConnections(),
  };
}
