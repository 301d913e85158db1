/** Holds the fragments of every call, and passes the calls on whole once the reply has ended. */
import type { Chunk } from '../../protocol/chat.ts'
import { parseObject } from '../../protocol/json.ts'
import { cutCall } from '../fault.ts'
import type { Findings } from '../findings.ts'
import { chunkOf, deltaOf, type Ending, isInterrupted, type Stage, withDelta } from '../stage.ts'
import { type Call, Calls, isNameless, takeFragment } from './calls.ts'

/** In broken JSON a bracket may only seem to close the arguments, so what follows it counts too. */
function wholeArguments({ arguments: { text, started }, overflow }: Call): string {
  if (!started) return '{}'
  return overflow && !parseObject(text) ? text + overflow : text
}

export class CallAssembler implements Stage {
  private readonly calls = new Calls()
  private readonly findings: Findings

  constructor(findings: Findings) {
    this.findings = findings
  }

  push(chunk: Chunk): Chunk[] {
    const delta = deltaOf(chunk)
    if (!Array.isArray(delta?.tool_calls)) return [chunk]
    const { tool_calls: fragments, ...rest } = delta
    for (const fragment of fragments) if (fragment) this.calls.add(fragment)
    return [withDelta(chunk, rest)]
  }

  end(ending: Ending): Chunk[] {
    // After a proper ending, arguments that seem cut may only be oddly quoted; mending tells which.
    const isCut = (call: Call): boolean => isInterrupted(ending) && this.calls.isCut(call, ending)
    for (const call of this.calls.all.filter(isCut)) this.findings.faults.push(cutCall(call.name))
    const whole = this.calls.all
      .filter((call) => (call.name || isNameless(call)) && !isCut(call))
      .flatMap((call) => takeFragment(call, wholeArguments(call), call.serverId) ?? [])
    return whole.length ? [chunkOf({ tool_calls: whole })] : []
  }
}
