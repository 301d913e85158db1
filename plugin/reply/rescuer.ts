/** Takes calls that the model wrote as text out of the reply, and passes them on as calls. */
import { type CallFragment, type Chunk, reasoningOf } from '../protocol/chat.ts'
import { signatureOf } from './calls/signature.ts'
import { ReplyFault } from './fault.ts'
import type { Findings } from './findings.ts'
import { mendCall } from './mending/mend.ts'
import { chunkOf, deltaOf, type Ending, isInterrupted, type Stage, withDelta } from './stage.ts'
import { callsEndingReasoning, TextCallReader } from './text-calls/reader.ts'
import type { Toolbox } from './toolbox.ts'

export class Rescuer implements Stage {
  private readonly toolbox: Toolbox
  private readonly findings: Findings
  private readonly reader: TextCallReader
  private readonly parsed: CallFragment[] = []
  private reasoning = ''

  constructor(toolbox: Toolbox, findings: Findings) {
    this.toolbox = toolbox
    this.findings = findings
    this.reader = new TextCallReader(toolbox)
  }

  push(chunk: Chunk): Chunk[] {
    const delta = deltaOf(chunk)
    if (!delta) return [chunk]
    this.reasoning += reasoningOf(delta)
    if (delta.tool_calls) this.parsed.push(...delta.tool_calls)
    if (typeof delta.content !== 'string' || !delta.content) return [chunk]
    const content = this.reader.push(delta.content)
    return [content === delta.content ? chunk : withDelta(chunk, { ...delta, content })]
  }

  end(ending: Ending): Chunk[] {
    const { findings, parsed, reader } = this
    const cut = isInterrupted(ending)
    const { text, ...inText } = reader.end(cut)
    const hasOther = parsed.length > 0 || findings.faults.length > 0
    const isBlank = !reader.answered && !hasOther && !inText.calls.length && !inText.fault
    const { calls, fault } =
      isBlank && this.reasoning ? callsEndingReasoning(this.reasoning, this.toolbox, cut) : inText
    // Beside a parsed call, broken markup is what the server's parser left behind.
    if (fault && (!hasOther || (cut && !findings.faults.length))) {
      findings.faults.push(new ReplyFault(fault.kind, fault.detail, fault.tool))
    }
    const twins = new Set(calls.length ? parsed.map((call) => this.signatureOfParsed(call)) : [])
    const rescued = calls.filter((call) => !twins.has(signatureOf(call)))
    findings.rescued = rescued.length
    const tool_calls = rescued.map((call) => ({ type: 'function', function: call }))
    return [
      ...(text ? [chunkOf({ content: text })] : []),
      ...(rescued.length ? [chunkOf({ tool_calls })] : []),
    ]
  }

  /** Calls from text come mended, so a twin is recognised only in the same form. */
  private signatureOfParsed(fragment: CallFragment): string {
    const call = {
      name: fragment.function?.name ?? '',
      arguments: String(fragment.function?.arguments),
    }
    const verdict = mendCall(call, this.toolbox)
    return signatureOf('call' in verdict ? verdict.call : call)
  }
}
