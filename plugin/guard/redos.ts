/** Remembers calls that did not run beside others that did, so that the next step can ask for them. */
import type { Message } from '../protocol/chat.ts'
import { argumentsOfCall, nameOfCall } from '../protocol/chat.ts'
import { signatureOf } from '../reply/calls/signature.ts'
import { redoNote } from '../reply/corrections.ts'
import type { Findings } from '../reply/findings.ts'

const MOST_PENDING = 64

export class Redos {
  /** By the first call that ran. Its ID will not do, since a host may rewrite that. */
  private readonly notes = new Map<string, string>()

  keep({ firstCall, faults, followUps }: Findings): void {
    const notes = faults.length ? [...followUps, redoNote(faults)] : followUps
    if (!firstCall || !notes.length) return
    if (this.notes.size >= MOST_PENDING) this.notes.clear()
    this.notes.set(signatureOf(firstCall), [...new Set(notes)].join('\n'))
  }

  take(messages: Message[]): string | undefined {
    const call = this.notes.size
      ? messages.findLast(({ role }) => role === 'assistant')?.tool_calls?.[0]
      : undefined
    if (!call) return undefined
    const key = signatureOf({ name: nameOfCall(call), arguments: argumentsOfCall(call) })
    const note = this.notes.get(key)
    this.notes.delete(key)
    return note
  }
}
