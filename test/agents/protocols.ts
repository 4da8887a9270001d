// The three wire formats that the four agents speak, each as much of it as they use.
import { randomUUID } from 'node:crypto';

// biome-ignore lint/suspicious/noExplicitAny: the agents' requests have no published types.
export type Json = any;

export interface Call {
  name: string;
  input: Json;
}

/** One entry of a conversation: what the model was told, or the result of the call with that id. */
export interface Entry {
  id?: string;
  text: string;
}

/** What the model answers: calls, or a text that ends its turn. */
export type Reply = (Call & { id: string })[] | string;

export interface Protocol {
  /** The requests that ask the model for a turn. */
  path: RegExp;
  hasTools(request: Json): boolean;
  read(request: Json): Entry[];
  events(reply: Reply, request: Json): Json[];
}

export const newId = (prefix: string) => `${prefix}_${randomUUID().replaceAll('-', '')}`;

const textOf = (content: Json): string =>
  typeof content === 'string'
    ? content
    : (content ?? []).map((part: Json) => part.text ?? part.encrypted_content ?? '').join('\n');

export const anthropic: Protocol = {
  path: /\/messages(?:\?|$)/,
  hasTools: ({ tools }) => tools?.length > 0,
  read: ({ messages }) =>
    messages
      .filter(({ role }: Json) => role !== 'assistant')
      .flatMap(({ content }: Json) => (typeof content === 'string' ? { text: content } : content))
      .map((block: Json) => ({ id: block.tool_use_id, text: block.text ?? textOf(block.content) })),
  events(reply, { model }) {
    const usage = { input_tokens: 1, output_tokens: 1 };
    const said = typeof reply === 'string';
    const blocks = said
      ? [
          [
            { type: 'text', text: '' },
            { type: 'text_delta', text: reply },
          ],
        ]
      : reply.map(({ id, name, input }) => [
          { type: 'tool_use', id, name, input: {} },
          { type: 'input_json_delta', partial_json: JSON.stringify(input) },
        ]);
    return [
      {
        type: 'message_start',
        message: { id: newId('msg'), type: 'message', role: 'assistant', model, content: [], usage },
      },
      ...blocks.flatMap(([content_block, delta], index) => [
        { type: 'content_block_start', index, content_block },
        { type: 'content_block_delta', index, delta },
        { type: 'content_block_stop', index },
      ]),
      { type: 'message_delta', delta: { stop_reason: said ? 'end_turn' : 'tool_use' }, usage },
      { type: 'message_stop' },
    ];
  },
};

export const google: Protocol = {
  path: /:streamGenerateContent/,
  hasTools: ({ tools }) => tools?.length > 0,
  read: ({ contents }) =>
    contents
      .flatMap(({ role, parts }: Json) => (role === 'user' ? parts : []))
      .map(({ text, functionResponse: result }: Json) => ({
        // Gemini CLI puts the tool's name before the id.
        id: result?.id.split('__').at(-1),
        text: text ?? result.response.output ?? result.response.error,
      })),
  events(reply) {
    const parts =
      typeof reply === 'string'
        ? [{ text: reply }]
        : reply.map(({ id, name, input }) => ({ functionCall: { id, name, args: input } }));
    const usageMetadata = { promptTokenCount: 1, candidatesTokenCount: 1, totalTokenCount: 2 };
    return [{ candidates: [{ content: { role: 'model', parts }, finishReason: 'STOP' }], usageMetadata }];
  },
};

export const responses: Protocol = {
  path: /\/responses$/,
  hasTools: ({ input }) => input.some(({ tools }: Json) => tools),
  read: ({ input }) =>
    input
      .filter(({ role, content, output }: Json) => role !== 'assistant' && (content ?? output) !== undefined)
      .map(({ call_id, content, output }: Json) => ({ id: call_id, text: textOf(content ?? output) })),
  events(reply) {
    const id = newId('resp');
    const items =
      typeof reply === 'string'
        ? [{ type: 'message', role: 'assistant', id: newId('msg'), content: [{ type: 'output_text', text: reply }] }]
        : reply.map(({ id: call_id, name: fullName, input }) => {
            const [name, namespace] = fullName.split('.').reverse();
            const call = { call_id, name, namespace };
            return typeof input === 'string'
              ? { type: 'custom_tool_call', ...call, input }
              : { type: 'function_call', ...call, arguments: JSON.stringify(input) };
          });
    const usage = { input_tokens: 1, output_tokens: 1, total_tokens: 2 };
    return [
      { type: 'response.created', response: { id } },
      ...items.map((item) => ({ type: 'response.output_item.done', item })),
      { type: 'response.completed', response: { id, usage } },
    ];
  },
};
