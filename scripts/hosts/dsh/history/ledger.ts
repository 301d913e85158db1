/** The calls found so far in a conversation, each with the fields that hold its ID. */
import { GuardError } from '../../../../plugin/errors.ts'
import { parseObject } from '../../../../plugin/protocol/json.ts'
import type { Row } from './log.ts'

export type Path = (string | number)[]

/** A field that holds a call's ID. `spell` gives the field's value for another ID. */
export interface Reference {
  /** Counted from 0, the header. */
  line: number
  path: Path
  spell: (id: string) => string
}

export interface Call {
  id: string
  name?: string
  arguments?: string
  stage: 'streamed' | 'requested' | 'started' | 'answered'
  references: Reference[]
}

export class Ledger {
  readonly calls: Call[] = []
  /** The line that is being read. */
  line = 0

  open(id: string): Call {
    const call: Call = { id, stage: 'streamed', references: [] }
    this.calls.push(call)
    return call
  }

  refer(call: Call, path: Path, spell: Reference['spell'] = (id) => id): void {
    call.references.push({ line: this.line, path, spell })
  }

  /** For a field that holds the ID of the call, or of one of its sub-calls. */
  referByPrefix(call: Call, path: Path, value: string): void {
    if (!value.startsWith(call.id)) return
    const tail = value.slice(call.id.length)
    this.refer(call, path, (id) => id + tail)
  }

  /** Only OpenAI-style reasoning details are JSON and name a call. Other signatures are opaque. */
  referBySignature(call: Call, index: number, replayState: Row['data'], holder: Path): void {
    const detail = parseObject<{ id: unknown }>(replayState?.blocks?.[index]?.thoughtSignature)
    if (detail?.id !== call.id) return
    const path = [...holder, 'replayState', 'blocks', index, 'thoughtSignature']
    this.refer(call, path, (id) => JSON.stringify({ ...detail, id }))
  }

  unpairable(reason: string): GuardError {
    return new GuardError(
      `Line ${this.line + 1} ${reason}.`,
      'A guess could attach it to the wrong call.',
    )
  }

  only(candidates: Call[], what: string, id: string): Call {
    const [call, other] = candidates
    if (call && !other) return call
    const owners = call ? `any of ${candidates.length} calls` : 'no call'
    throw this.unpairable(`holds ${what} that fits ${owners} with the ID ${JSON.stringify(id)}`)
  }
}
