/** The calls found so far in a conversation, each with the fields that hold its ID. */
import { GuardError } from '../../../../plugin/errors.ts'
import { parseObject } from '../../../../plugin/protocol/json.ts'
import type { Row } from './log.ts'

export type Path = (string | number)[]

/** A field that holds a call's ID. `spell` gives its value for the call's new ID, and those of other calls. */
export interface Reference {
  /** Counted from 0, the header. */
  line: number
  path: Path
  spell: (id: string, idOf: (other: Call) => string) => string
}

export interface Call {
  id: string
  name?: string
  arguments?: string
  stage: 'streamed' | 'requested' | 'started' | 'answered'
  references: Reference[]
}

interface Detail {
  id?: unknown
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

  /**
   * OpenAI-style reasoning details are JSON and name a call; other signatures are opaque. DSH 0.1.0 keeps a detail
   * on its call's block, and later releases keep a list of them on a reasoning block. `calls` are by block index.
   */
  referBySignatures(calls: Map<number, Call>, replayState: Row['data'], holder: Path): void {
    for (const [index, block] of (replayState?.blocks ?? []).entries()) {
      const at = [...holder, 'replayState', 'blocks', index]
      const own = calls.get(index)
      const detail = own && parseObject<Detail>(block.thoughtSignature)
      if (own && detail?.id === own.id)
        this.refer(own, [...at, 'thoughtSignature'], (id) => JSON.stringify({ ...detail, id }))
      const details = block.thinkingSignature && parseObject(block.thinkingSignature)
      if (Array.isArray(details))
        this.referByDetails([...calls.values()], details, [...at, 'thinkingSignature'])
    }
  }

  private referByDetails(calls: Call[], details: Detail[], path: Path): void {
    const owners = details.map((detail) => calls.find(({ id }) => id === detail?.id))
    const spell: Reference['spell'] = (_id, idOf) =>
      JSON.stringify(
        owners.map((owner, nth) => (owner ? { ...details[nth], id: idOf(owner) } : details[nth])),
      )
    for (const owner of owners) if (owner) this.refer(owner, path, spell)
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
