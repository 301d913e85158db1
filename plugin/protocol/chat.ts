/** The parts of the Chat Completions wire format that the guard reads. Unknown fields pass through. */

export interface ContentPart {
  type: string
  text?: string
  [field: string]: unknown
}

export interface ToolCall {
  id: string
  type?: string
  function?: { name: string; arguments: string }
  custom?: { name: string; input: string }
}

export interface ReasoningDetail {
  type?: string
  id?: string | null
}

export interface Message {
  role: string
  content?: string | ContentPart[] | null
  tool_calls?: ToolCall[] | null
  tool_call_id?: string
  reasoning_details?: ReasoningDetail[]
  [field: string]: unknown
}

export interface Schema {
  description?: string
  properties?: Record<string, Schema>
  required?: string[]
  [keyword: string]: unknown
}

export interface Tool {
  type: string
  function?: { name: string; description?: string; parameters?: Schema; strict?: boolean }
}

export interface ChatRequest {
  model: string
  messages: Message[]
  tools?: Tool[]
  stream?: boolean
  max_tokens?: number
  max_completion_tokens?: number
  [field: string]: unknown
}

/** A piece of a call as servers really send it: any field may be missing, null or repeated. */
export interface CallFragment {
  index?: number | null
  id?: string | number | null
  type?: string | null
  function?: { name?: string | null; arguments?: unknown } | null
  custom?: { name?: string | null; input?: string } | null
}

export interface Delta {
  content?: string | null
  tool_calls?: CallFragment[] | null
  reasoning_details?: ReasoningDetail[] | null
  [field: string]: unknown
}

export interface Usage {
  prompt_tokens?: number
  completion_tokens?: number
}

export interface Choice {
  index?: number
  delta?: Delta | null
  message?: Delta | null
  finish_reason?: string | null
  logprobs?: unknown
}

/** One event of a streamed reply, or a whole plain one. */
export interface Chunk {
  id?: string
  object?: string
  created?: number
  model?: string
  choices?: Choice[] | null
  usage?: Usage | null
  error?: unknown
}

export function textOf({ content }: Message): string {
  return Array.isArray(content)
    ? content.flatMap((part) => part.text ?? []).join('\n')
    : (content ?? '')
}

export const REASONING_FIELDS = ['reasoning', 'reasoning_content', 'reasoning_text']

/** Some gateways send it under two names at once. */
export function reasoningOf({
  reasoning,
  reasoning_content,
  reasoning_text,
}: Delta | Message): string {
  const text = reasoning || reasoning_content || reasoning_text
  return typeof text === 'string' ? text : ''
}

export const isSystem = ({ role }: Message): boolean => role === 'system' || role === 'developer'

export const nameOfCall = (call: ToolCall): string => call.function?.name ?? call.custom?.name ?? ''

export const argumentsOfCall = (call: ToolCall): string =>
  call.function?.arguments ?? call.custom?.input ?? ''

export function isChatRequest(value: unknown): value is ChatRequest {
  const { messages, tools } = (value ?? {}) as Partial<ChatRequest>
  return (
    Array.isArray(messages) &&
    messages.every((message) => typeof message?.role === 'string') &&
    (!tools || Array.isArray(tools))
  )
}
