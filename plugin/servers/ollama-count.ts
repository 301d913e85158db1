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
const MOST_FAILURES = 3
const PAUSE_MS = 10 * 60_000

/** What some renderers answer once Ollama has dropped every user message. */
export const TASK_DROPPED = /no user query found in messages/

interface Rendered {
  _debug_info: { rendered_template?: unknown }
}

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

/** /v1 takes more levels of effort than the native API does. */
const NATIVE_EFFORTS: Record<string, string | false> = {
  none: false,
  minimal: 'low',
  xhigh: 'max',
  ultra: 'max',
}

function thinkOf({ reasoning, reasoning_effort }: ChatRequest): unknown {
  const effort = (reasoning as { effort?: unknown } | undefined)?.effort ?? reasoning_effort
  return NATIVE_EFFORTS[String(effort)] ?? (effort || undefined)
}

export class OllamaCounter {
  private readonly model: string
  private readonly window: number
  /** The size past which Ollama drops messages, once that is known. */
  private limit: number | undefined
  private failures = 0
  private pausedUntil = 0

  /** `dropsAtWindow` is false where Ollama may have lowered the window but still drops messages by the one asked for. */
  constructor(model: string, window: number, dropsAtWindow: boolean) {
    this.model = model
    this.window = window
    this.limit = dropsAtWindow ? window : undefined
  }

  count(client: ServerClient, request: ChatRequest): Count | undefined {
    if (Date.now() < this.pausedUntil) return undefined
    return async (bound) => {
      this.limit ??= await this.findLimit(client)
      if (!this.limit) return this.pause(Number.POSITIVE_INFINITY)
      return this.keepsPadding(client, request, this.limit - bound)
    }
  }

  private pause(milliseconds: number): undefined {
    this.pausedUntil = Date.now() + milliseconds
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
    const messages = nativeMessages(request.messages)
    const afterSystem = messages.findIndex(({ role }) => role !== 'system')
    const padding = { role: 'user', content: MARKER + ' a'.repeat(Math.max(0, tokens)) }
    const body = {
      model: request.model,
      messages: messages.toSpliced(afterSystem, 0, padding),
      tools: request.tools,
      think: thinkOf(request),
      stream: false,
      // Should a proxy drop the debug field, the model runs.
      options: { num_predict: 1 },
      _debug_render_only: true,
    }
    const { ok, text } = await client.send(`${client.rootUrl}/api/chat`, body, {})
    const prompt = parseObject<Rendered>(text)?._debug_info?.rendered_template
    if (typeof prompt === 'string') {
      this.failures = 0
      return prompt.includes(padding.content)
    }
    if (ok) return this.pause(Number.POSITIVE_INFINITY)
    if (TASK_DROPPED.test(text)) return false
    // A template may refuse the padding, as a second user message in a row.
    return ++this.failures < MOST_FAILURES ? undefined : this.pause(PAUSE_MS)
  }
}
