/** Works out which call each ID field of a conversation refers to, where the ID itself does not tell. */
import { GuardError } from '../../../../plugin/errors.ts'
import type { Row } from './log.ts'
import { type Block, blocksIn } from './survey.ts'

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

/** Code mode numbers a sub-call after its parent: `call_0:code:1`. */
const SUB_CALL = /(?::code:\d+)+$/

function parseSignature(signature: unknown): { id?: unknown } | undefined {
  try {
    return JSON.parse(String(signature))
  } catch {
    // Only OpenAI-style reasoning details are JSON and name a call. Other signatures are opaque.
    return undefined
  }
}

class Tracer {
  readonly calls: Call[] = []
  private readonly faultyIds: ReadonlyMap<string, number>
  /** By the sequence number of each call's `tool/call` and `tool/result` events, which later events cite. */
  private readonly bySeq = new Map<number | undefined, Call>()
  /** The calls of the latest response, by block index. */
  private streamed = new Map<number, Call>()
  private streamEnded = false
  private step: Call[] = []
  private line = -1

  constructor(faultyIds: ReadonlyMap<string, number>) {
    this.faultyIds = faultyIds
  }

  read(row: Row): void {
    this.line++
    const { type, data } = row
    if (type === 'step/start') this.startStep()
    else if (type === 'assistant/chunk') this.readChunk(data.chunk)
    else if (type === 'tool-call-chunks') this.stream(data.index, data.id, ['data', 'id'])
    else if (type === 'assistant/message') this.readMessage(row)
    else if (type === 'tool/call') this.readCall(row)
    else if (type === 'tool/result') this.readResult(row)
    else if (type === 'tool/code-dispatch-start' || type === 'tool/code-dispatch')
      this.readDispatch(row)
    else if (type === 'approval/asked' && typeof data.callId === 'string') this.readApproval(row)
    else if (type === 'compaction/summary') this.readSummary(row)
  }

  private startStep(): void {
    this.step = []
    this.streamed = new Map()
  }

  private open(id: string): Call {
    const call: Call = { id, stage: 'streamed', references: [] }
    this.calls.push(call)
    return call
  }

  private refer(call: Call, path: Path, spell: Reference['spell'] = (id) => id): void {
    call.references.push({ line: this.line, path, spell })
  }

  private unpairable(reason: string): GuardError {
    return new GuardError(
      `Line ${this.line + 1} ${reason}.`,
      'A guess could attach it to the wrong call.',
    )
  }

  private only(candidates: Call[], what: string, id: string): Call {
    const [call, other] = candidates
    if (call && !other) return call
    const owners = call ? `any of ${candidates.length} calls` : 'no call'
    throw this.unpairable(`holds ${what} that fits ${owners} with the ID ${JSON.stringify(id)}`)
  }

  private inStep(id: string, stage: Call['stage']): Call[] {
    return this.step.filter((call) => call.id === id && call.stage === stage)
  }

  private stream(index: number, id: string, path: Path): void {
    // A request that fails is retried within its step, and block indexes start again.
    if (this.streamEnded) this.streamed = new Map()
    this.streamEnded = false
    const call = this.streamed.get(index) ?? this.open(id)
    this.streamed.set(index, call)
    // A server may send the ID late, so the last word counts.
    call.id = id
    this.refer(call, path)
  }

  private readChunk(chunk: Row['data']): void {
    if (chunk.type === 'tool-call-delta')
      this.stream(chunk.index, chunk.id, ['data', 'chunk', 'id'])
    else if (chunk.block?.type === 'tool-call')
      this.stream(chunk.index, chunk.block.id, ['data', 'chunk', 'block', 'id'])
    else if (chunk.type === 'finish') {
      for (const [index, call] of this.streamed)
        this.sign(call, index, chunk.replayState, ['data', 'chunk'])
      this.streamEnded = true
    }
  }

  private sign(call: Call, index: number, replayState: Row['data'], holder: Path): void {
    const detail = parseSignature(replayState?.blocks?.[index]?.thoughtSignature)
    if (detail?.id !== call.id) return
    const path = [...holder, 'replayState', 'blocks', index, 'thoughtSignature']
    this.refer(call, path, (id) => JSON.stringify({ ...detail, id }))
  }

  private readMessage({ data, surfaceOp }: Row): void {
    const unclaimed = [...this.streamed.values()]
    for (const [index, block] of (data.message.content as Block[]).entries()) {
      if (block.type !== 'tool-call' || !this.faultyIds.has(block.id)) continue
      if (typeof surfaceOp === 'object')
        throw this.unpairable('rewrites an earlier reply together with its calls')
      const position = unclaimed.findIndex(({ id }) => id === block.id)
      const call = (position >= 0 && unclaimed.splice(position, 1)[0]) || this.open(block.id)
      this.step.push(
        Object.assign(call, { stage: 'requested', name: block.name, arguments: block.arguments }),
      )
      this.refer(call, ['data', 'message', 'content', index, 'id'])
      this.sign(call, index, data.message.source?.replayState, ['data', 'message', 'source'])
    }
    this.streamed = new Map()
  }

  private readCall({ data, seq }: Row): void {
    if (!this.faultyIds.has(data.callId)) return
    // DSH starts calls in the model's order, so the first of two identical ones is the right one.
    const waiting = this.inStep(data.callId, 'requested')
    const same = waiting.find(
      (call) => call.name === data.name && call.arguments === data.arguments,
    )
    const call = same ?? this.only(waiting, 'the start of a tool', data.callId)
    call.stage = 'started'
    this.bySeq.set(seq, call)
    this.refer(call, ['data', 'callId'])
  }

  private ownersOfResult({ data, sourceEventSeqs = [] }: Row, id: string): Call[] {
    // A result cites its call, and a pruned result cites the result that it replaces.
    if (sourceEventSeqs.length > 0) {
      const cited = new Set(sourceEventSeqs.map((seq) => this.bySeq.get(seq)))
      return [...cited].filter((call): call is Call => call?.id === id)
    }
    // After a crash DSH writes one such result for each ID. It is equally true of every call that never started.
    if (data.error?.code === 'TOOL_NOT_STARTED') return this.inStep(id, 'requested').slice(0, 1)
    return this.inStep(id, 'started')
  }

  private readResult(row: Row): void {
    const { message } = row.data
    const id: string = message.source.callId
    if (!this.faultyIds.has(id)) return
    const call = this.only(this.ownersOfResult(row, id), 'a result', id)
    call.stage = 'answered'
    this.bySeq.set(row.seq, call)
    this.refer(call, ['data', 'message', 'source', 'callId'])
    this.refer(call, ['data', 'message', 'content', 0, 'toolCallId'])
    const [, named, seq] = /^interrupted-tool-result-(.*)-(\d+)$/s.exec(message.id) ?? []
    if (named === id)
      this.refer(
        call,
        ['data', 'message', 'id'],
        (newId) => `interrupted-tool-result-${newId}-${seq}`,
      )
  }

  /** Sub-calls and approvals cite nothing, but they happen while their call runs, and they tell its tool. */
  private running(id: string, tool: string, what: string): Call {
    const started = this.inStep(id, 'started')
    const named = started.filter(({ name }) => name === tool)
    return this.only(named.length > 0 ? named : started, what, id)
  }

  private referByPrefix(call: Call, data: Row['data'], field: string): void {
    if (!data[field].startsWith(call.id)) return
    const tail = data[field].slice(call.id.length)
    this.refer(call, ['data', field], (id) => id + tail)
  }

  private readDispatch({ data }: Row): void {
    if (!this.faultyIds.has(data.rootCallId)) return
    const call = this.running(data.rootCallId, 'run_code', 'a sub-call')
    for (const field of ['rootCallId', 'parentCallId', 'subCallId'])
      this.referByPrefix(call, data, field)
  }

  private readApproval({ data }: Row): void {
    const id = data.callId.replace(SUB_CALL, '')
    if (!this.faultyIds.has(id)) return
    const tool = id === data.callId ? data.toolName : 'run_code'
    this.referByPrefix(this.running(id, tool, 'an approval request'), data, 'callId')
  }

  /** A model that is asked for a summary may call a tool instead. That call never runs, so nothing else names it. */
  private readSummary({ data }: Row): void {
    for (const [index, block] of blocksIn(data.rawOutput).entries()) {
      if (block.type === 'tool-call')
        this.refer(this.open(block.id), ['data', 'rawOutput', index, 'id'])
    }
  }
}

/** The calls that have one of `faultyIds`, each with every field that refers to it. Throws rather than guess. */
export function traceCalls(rows: Iterable<Row>, faultyIds: ReadonlyMap<string, number>): Call[] {
  const tracer = new Tracer(faultyIds)
  for (const row of rows) {
    try {
      tracer.read(row)
    } catch (error) {
      if (!(error instanceof TypeError)) throw error
      throw new GuardError(
        `Its ${row.type} event ${row.seq} has an unknown shape.`,
        'Update toolcall-guard.',
      )
    }
  }
  return tracer.calls.filter(({ id }) => faultyIds.has(id))
}
