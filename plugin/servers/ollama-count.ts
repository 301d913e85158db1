/**
 * Ollama has no endpoint that counts, but it can render a request without running the model. It drops a first
 * message of padding exactly when the whole does not fit, which tells whether the prompt is within a bound.
 */
import type { ChatRequest, Message } from '../protocol/chat.ts'
import { parseObject } from '../protocol/json.ts'
import type { ServerClient } from './client.ts'
import type { Count } from './server.ts'

const MARKER = 'canary'
const LARGEST_LIMIT = 2 ** 20

/** More than a template adds to a conversation of two words. */
const EMPTY_PROMPT_TOKENS = 256

/** The conversion that Ollama applies to a /v1 request. Each text part becomes a message of its own. */
function nativeMessages(messages: Message[]): { role: string }[] {
  const names = new Map<string | undefined, string | undefined>()
  return messages.flatMap(({ role, content, reasoning, name, tool_call_id, tool_calls }) => {
    for (const call of tool_calls ?? []) names.set(call.id, call.function?.name)
    const texts = Array.isArray(content) ? content.map((part) => part.text ?? '') : [content ?? '']
    const last = {
      role,
      content: texts.pop() ?? '',
      thinking: reasoning,
      tool_call_id,
      tool_name: role === 'tool' ? (name ?? names.get(tool_call_id)) : undefined,
      tool_calls: tool_calls?.map((call) => ({
        id: call.id,
        function: {
          name: call.function?.name,
          arguments: parseObject(call.function?.arguments ?? '') ?? {},
        },
      })),
    }
    return [...texts.map((text) => ({ role, content: text })), last]
  })
}

export class OllamaCounter {
  private readonly model: string
  private readonly window: number
  /** The size past which Ollama drops messages, once that is known. */
  private limit: number | undefined
  private usable = true

  /** Ollama lowers a window to the trained length, but goes on dropping messages by the one that was asked for. */
  constructor(model: string, window: number, trained: number | undefined) {
    this.model = model
    this.window = window
    this.limit = trained && window < trained ? window : undefined
  }

  async count(client: ServerClient, request: ChatRequest): Promise<Count | undefined> {
    if (this.usable) this.limit ??= await this.findLimit(client)
    const { limit } = this
    if (!limit) this.usable = false
    return limit && this.usable
      ? (bound) => this.keepsPadding(client, request, limit - bound)
      : undefined
  }

  /** Ollama's own defaults are powers of two. Any other limit stays unknown, and sizes are then estimated. */
  private async findLimit(client: ServerClient): Promise<number | undefined> {
    const empty = {
      model: this.model,
      messages: ['system', 'user'].map((role) => ({ role, content: '.' })),
    }
    for (
      let limit = this.window;
      limit <= LARGEST_LIMIT;
      limit = 2 ** Math.ceil(Math.log2(limit + 1))
    ) {
      const kept = await this.keepsPadding(client, empty, limit)
      if (kept) continue
      if (kept === undefined) return undefined
      return (await this.keepsPadding(client, empty, limit - EMPTY_PROMPT_TOKENS))
        ? limit
        : undefined
    }
    return undefined
  }

  private async keepsPadding(
    client: ServerClient,
    request: ChatRequest,
    tokens: number,
  ): Promise<boolean | undefined> {
    const { model, tools, reasoning_effort: effort } = request
    const messages = nativeMessages(request.messages)
    const afterSystem = messages.findIndex(({ role }) => role !== 'system')
    const padding = { role: 'user', content: MARKER + ' a'.repeat(Math.max(0, tokens)) }
    const answer = await client.ask<{ _debug_info: { rendered_template?: unknown } }>(
      `${client.rootUrl}/api/chat`,
      {
        model,
        messages: messages.toSpliced(afterSystem, 0, padding),
        tools,
        think: effort === 'none' ? false : effort,
        stream: false,
        // Before 0.12 the debug field is ignored and the model runs, so ask for one token at most.
        options: { num_predict: 1 },
        _debug_render_only: true,
      },
    )
    const prompt = answer?._debug_info?.rendered_template
    if (answer && typeof prompt !== 'string') this.usable = false
    return typeof prompt === 'string' ? prompt.includes(padding.content) : undefined
  }
}
