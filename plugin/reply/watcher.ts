/** Notes what the server sent, and changes nothing. */
import { type Chunk, reasoningOf } from '../protocol/chat.ts'
import type { Findings } from './findings.ts'
import { deltaOf, finishOf, type Stage } from './stage.ts'

export class Watcher implements Stage {
  private readonly findings: Findings

  constructor(findings: Findings) {
    this.findings = findings
  }

  push(chunk: Chunk): Chunk[] {
    const { findings } = this
    const delta = deltaOf(chunk) ?? {}
    const reasoning = reasoningOf(delta)
    const text = typeof delta.content === 'string' ? delta.content : ''
    findings.hasReasoning ||=
      reasoning.trim() !== '' || (findings.bytes < 16 && text.includes('<think>'))
    findings.bytes += Buffer.byteLength(reasoning + text)
    findings.finishReason = finishOf(chunk) ?? findings.finishReason
    if (chunk.error) findings.error = chunk.error
    const { usage } = chunk
    if (typeof usage?.prompt_tokens === 'number') findings.promptTokens = usage.prompt_tokens
    if (typeof usage?.completion_tokens === 'number')
      findings.completionTokens = usage.completion_tokens
    return [chunk]
  }

  end(): Chunk[] {
    return []
  }
}
