/** Gathers how a reply went while it passes, in constant memory. */
import { REASONING_FIELDS } from '../budget/sizing/estimate.ts'
import type { Chunk } from '../protocol/chat.ts'
import { parseObject } from '../protocol/json.ts'

/** A call written as text shows near the start or the end of a reply. */
const EDGE_EVENTS = 64

export class Outcome {
  finishReason: string | undefined
  promptTokens: number | undefined
  hasCalls = false
  hasError = false
  private readonly head: string[] = []
  private tail: string[] = []

  /** Takes every event or plain reply, unparsed. */
  sample(json: string): void {
    if (this.head.length < EDGE_EVENTS) this.head.push(json)
    else if (this.tail.push(json) > EDGE_EVENTS * 2) this.tail = this.tail.slice(EDGE_EVENTS)
  }

  /** Takes those that hold more than text. */
  read({ choices, usage, error }: Chunk): void {
    const choice = choices?.[0]
    this.finishReason = choice?.finish_reason || this.finishReason
    this.hasCalls ||= Boolean((choice?.delta ?? choice?.message)?.tool_calls?.length)
    this.hasError ||= Boolean(error)
    if (typeof usage?.prompt_tokens === 'number') this.promptTokens = usage.prompt_tokens
  }

  edges(): { text: string; hasReasoning: boolean } {
    const deltas = [...this.head, ...this.tail].map((json) => {
      const choice = parseObject<Chunk>(json)?.choices?.[0]
      return (choice?.delta ?? choice?.message ?? {}) as Record<string, unknown>
    })
    const text = deltas.map(({ content }) => content ?? '').join('')
    const hasReasoning = deltas.some((delta) => REASONING_FIELDS.some((field) => delta[field]))
    return { text, hasReasoning: hasReasoning || text.trimStart().startsWith('<think>') }
  }
}
