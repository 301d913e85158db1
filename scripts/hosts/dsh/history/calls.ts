/** Works out which call each ID field of a conversation refers to, where the ID itself does not tell. */
import { GuardError } from '../../../../plugin/errors.ts'
import { type Call, Ledger, type Path, type Reference } from './ledger.ts'
import type { Row } from './log.ts'
import { StreamTracer } from './streams.ts'
import { type Block, blocksIn } from './survey.ts'

/** Code mode numbers a sub-call after its parent: `call_0:code:1`, and since version 3 `call_0:ptc:1`. */
const SUB_CALL = /(?::(?:code|ptc):\d+)+$/
const DISPATCH = /^tool\/(?:code|ptc)-dispatch(?:-start)?$/
/** The ID of the message with which DSH closes a call that a crash or a fork left open. */
const CLOSING_RESULT = /^(interrupted|forked)-tool-result-(.*)-(\d+)$/s

const CODE_TOOL = 'run_code'
const QUESTION_TOOL = 'ask_user_question'

class Tracer {
  readonly ledger = new Ledger()
  private readonly streams = new StreamTracer(this.ledger)
  private readonly faultyIds: ReadonlyMap<string, number>
  /** By the sequence number of each call's `tool/call` and `tool/result` events, which later events cite. */
  private readonly bySeq = new Map<number | undefined, Call>()
  private readonly byJob = new Map<string, Call>()
  /** The latest call to ask the user something under each ID, which is the one that DSH gives a late answer to. */
  private readonly byQuestion = new Map<string, Call>()
  private step: Call[] = []

  constructor(faultyIds: ReadonlyMap<string, number>) {
    this.faultyIds = faultyIds
  }

  read(row: Row): void {
    const { type, data } = row
    if (type === 'step/start') this.startStep()
    else if (type === 'assistant/chunk' || type === 'tool-call-chunks')
      this.streams.read(data, ['data'])
    else if (type === 'assistant/attempt') this.readStream(row)
    else if (type === 'assistant/message') this.readMessage(row)
    else if (type === 'tool/call') this.readCall(row)
    else if (type === 'tool/result') this.readResult(row)
    else if (DISPATCH.test(type)) this.readDispatch(row)
    else if (type === 'approval/asked') this.readAside(row, data.toolName, 'an approval request')
    else if (type === 'deliverables/presented') this.readAside(row, 'present', 'a list of files')
    else if (type === 'job/registered' || type === 'job/settled') this.readJob(row)
    else if (type === 'user/message') this.readLateAnswer(data, ['data'])
    else if (type === 'agent/inbox/spliced') this.readInbox(row)
    else if (type === 'compaction/summary') this.readSummary(row)
    this.ledger.line++
  }

  private startStep(): void {
    this.step = []
    this.streams.take()
  }

  private inStep(id: string, stage: Call['stage']): Call[] {
    return this.step.filter((call) => call.id === id && call.stage === stage)
  }

  private readStream({ data }: Row): Call[] {
    this.streams.readEmbedded(data)
    return this.streams.take()
  }

  private readMessage(row: Row): void {
    const { ledger } = this
    const { content, source } = row.data.message
    const unclaimed = this.readStream(row)
    const byIndex = new Map<number, Call>()
    for (const [index, block] of (content as Block[]).entries()) {
      if (block.type !== 'tool-call' || !this.faultyIds.has(block.id)) continue
      if (typeof row.surfaceOp === 'object')
        throw ledger.unpairable('rewrites an earlier reply together with its calls')
      const position = unclaimed.findIndex(({ id }) => id === block.id)
      const call = (position >= 0 && unclaimed.splice(position, 1)[0]) || ledger.open(block.id)
      this.step.push(
        Object.assign(call, { stage: 'requested', name: block.name, arguments: block.arguments }),
      )
      ledger.refer(call, ['data', 'message', 'content', index, 'id'])
      byIndex.set(index, call)
    }
    ledger.referBySignatures(byIndex, source?.replayState, ['data', 'message', 'source'])
  }

  private readCall({ data, seq }: Row): void {
    if (!this.faultyIds.has(data.callId)) return
    // DSH starts calls in the model's order, so the first of two identical ones is the right one.
    const waiting = this.inStep(data.callId, 'requested')
    const same = waiting.find(
      (call) => call.name === data.name && call.arguments === data.arguments,
    )
    const call = same ?? this.ledger.only(waiting, 'the start of a tool', data.callId)
    call.stage = 'started'
    this.bySeq.set(seq, call)
    if (data.name === QUESTION_TOOL) this.byQuestion.set(data.callId, call)
    this.ledger.refer(call, ['data', 'callId'])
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
    const call = this.ledger.only(this.ownersOfResult(row, id), 'a result', id)
    call.stage = 'answered'
    this.bySeq.set(row.seq, call)
    const refer = (path: Path, spell?: Reference['spell']): void =>
      this.ledger.refer(call, ['data', 'message', ...path], spell)
    refer(['source', 'callId'])
    // Version 4 has moved this field from the content to the message.
    refer('toolCallId' in message ? ['toolCallId'] : ['content', 0, 'toolCallId'])
    const [, cause, named, seq] = CLOSING_RESULT.exec(message.id) ?? []
    if (named === id) refer(['id'], (newId) => `${cause}-tool-result-${newId}-${seq}`)
  }

  /** The faulty call behind an event that cites nothing, but happens while its call runs and tells its tool. */
  private running(callId: unknown, tool: string, what: string): Call | undefined {
    if (typeof callId !== 'string') return undefined
    const id = callId.replace(SUB_CALL, '')
    if (!this.faultyIds.has(id)) return undefined
    const started = this.inStep(id, 'started')
    const named = started.filter(({ name }) => name === (id === callId ? tool : CODE_TOOL))
    return this.ledger.only(named.length > 0 ? named : started, what, id)
  }

  private readDispatch({ data }: Row): void {
    const call = this.running(data.rootCallId, CODE_TOOL, 'a sub-call')
    if (!call) return
    if (data.name === QUESTION_TOOL) this.byQuestion.set(data.subCallId, call)
    for (const field of ['rootCallId', 'parentCallId', 'subCallId'])
      this.ledger.referByPrefix(call, ['data', field], data[field])
  }

  private readAside({ data }: Row, tool: string, what: string): void {
    const call = this.running(data.callId, tool, what)
    if (call) this.ledger.referByPrefix(call, ['data', 'callId'], data.callId)
  }

  /** A job may outlast its call by many turns. */
  private readJob({ type, data: { jobId, kind, toolCall } }: Row): void {
    if (!toolCall) return
    if (type === 'job/registered') {
      const starter = this.running(toolCall.callId, kind, 'a job')
      if (starter) this.byJob.set(jobId, starter)
      else this.byJob.delete(jobId)
    }
    const call = this.byJob.get(jobId)
    if (!call) return
    for (const field of ['callId', 'rootCallId'])
      this.ledger.referByPrefix(call, ['data', 'toolCall', field], toolCall[field])
  }

  private readLateAnswer({ source }: Row['data'], at: Path): void {
    const call = source?.kind === 'user-question-reply' && this.byQuestion.get(source.callId)
    if (call) this.ledger.referByPrefix(call, [...at, 'source', 'callId'], source.callId)
  }

  private readInbox({ data: { inserted = [] } }: Row): void {
    for (const [index, message] of inserted.entries())
      this.readLateAnswer(message, ['data', 'inserted', index])
  }

  /** A model that is asked for a summary may call a tool instead. That call never runs, so nothing else names it. */
  private readSummary({ data }: Row): void {
    for (const [index, block] of blocksIn(data.rawOutput).entries()) {
      if (block.type === 'tool-call')
        this.ledger.refer(this.ledger.open(block.id), ['data', 'rawOutput', index, 'id'])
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
  return tracer.ledger.calls.filter(({ id }) => faultyIds.has(id))
}
