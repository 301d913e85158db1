/** Writes conversations in DSH's stored form, for cases that a real run cannot be steered into. */
import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'

export interface CallSpec {
  id: string
  /** Sub-calls make it a `run_code` call. */
  subCalls?: number
  approval?: boolean
  signed?: boolean
  /** It starts a job, which ends with the turn. Not in version 0. */
  job?: boolean
  pruned?: boolean
  /** How the step ended for this call if DSH crashed. */
  interrupted?: 'started' | 'unstarted'
}

export interface StepSpec {
  calls: CallSpec[]
  /** The results come last call first. */
  reversed?: boolean
  /** The ID of a call that was streamed by a request that then failed. */
  retried?: string
  /** The ID of a call that the model made when it was asked for a summary. */
  summarized?: string
}

export const PROSE = 'Text that mentions "call_0", "id":"call_0" and 中文 stays.'

/** `rename` sees each call's ID once, in the order of their first appearance, and returns the one to write. */
export function conversation(
  steps: StepSpec[],
  { title = 'A title', prose = PROSE, version = 0, rename = (id: string) => id } = {},
) {
  const rows = [{ type: 'session', version, id: 'session-1', createdAt: 1, delegationDepth: 0 }]
  let seq = 0
  const add = (type, data, more = {}) => {
    rows.push({ type, seq, time: 1_800_000_000_000 + seq, data, ...more })
    return seq++
  }
  const text = [{ type: 'text', text: prose }]
  const code = version ? 'ptc' : 'code'
  const jobs = []
  add('turn/start', { turn: 1 })
  add('user/message', { role: 'user', content: text }, { surfaceOp: 'append' })
  add('session/title', { title })

  for (const [position, { calls, reversed, retried, summarized }] of steps.entries()) {
    const at = { turn: 1, step: position + 1 }
    const stream = []
    const chunk = (chunk) =>
      version ? stream.push({ type: 'chunk', chunk }) : add('assistant/chunk', { ...at, chunk })
    add('step/start', at)
    if (retried !== undefined) {
      chunk({ type: 'tool-call-delta', index: 1, id: rename(retried), argumentsDelta: '{' })
      chunk({ type: 'finish', reason: { kind: 'error' } })
      if (version) add('assistant/attempt', { ...at, stream: stream.splice(0) })
    }

    chunk({ type: 'text-delta', index: 0, text: prose })
    const made = calls.map((spec, nth) => {
      const id = rename(spec.id)
      const name = spec.subCalls ? 'run_code' : `tool${nth}`
      const block = {
        type: 'tool-call',
        id,
        name,
        arguments: JSON.stringify({ id: 'call_0', nth }),
      }
      const index = nth + 1
      chunk({ type: 'tool-call-delta', index, id, argumentsDelta: '' })
      const run = { index, id, dt: [0, 0], args: ['{', ' ', '}'] }
      if (version) stream.push({ type: 'tool-call-chunks', ...run })
      else rows.push({ type: 'tool-call-chunks', seq0: seq, data: { ...at, ...run } })
      seq += 3
      chunk({ type: 'block-end', index, block })
      return { ...spec, id, block, seq: undefined }
    })
    const signatures = made.map(({ id, signed }) => ({
      thoughtSignature: signed ? JSON.stringify({ id }) : 'b3BhcXVl',
    }))
    // Calls of one reply that share an ID cannot be told apart in a list of details.
    const isAlone = (nth) => calls.filter(({ id }) => id === calls[nth].id).length === 1
    const details = made
      .filter(({ signed }, nth) => signed && isAlone(nth))
      .map(({ id }) => ({ id }))
    const listed = [...made.map(() => ({})), { thinkingSignature: JSON.stringify(details) }]
    const replayState = { blocks: [{ type: 'text' }, ...(version ? listed : signatures)] }
    chunk({ type: 'finish', reason: { kind: 'tool-calls' }, replayState })
    const message = {
      content: [...text, ...made.map(({ block }) => block)],
      source: { kind: 'model', replayState },
    }
    add(
      'assistant/message',
      { ...at, ...(version && { stream }), message },
      { surfaceOp: 'append' },
    )

    const answer = (call) => {
      const { id, interrupted } = call
      const own = { toolCallId: id, content: text }
      const body = version === 4 ? own : { content: [{ type: 'tool-result', ...own }] }
      const messageId = interrupted ? `interrupted-tool-result-${id}-${seq}` : `message-${seq}`
      const data = {
        ...at,
        message: { id: messageId, source: { kind: 'tool', callId: id }, ...body },
      }
      if (interrupted === 'unstarted') {
        return add(
          'tool/result',
          { ...data, error: { code: 'TOOL_NOT_STARTED' } },
          { surfaceOp: 'append' },
        )
      }
      const result = add('tool/result', data, { surfaceOp: 'append', sourceEventSeqs: [call.seq] })
      if (call.pruned) pruned.push([data, result])
    }
    const pruned = []
    const open = []
    for (const call of made.filter(({ interrupted }) => interrupted !== 'unstarted')) {
      const { id, name } = call.block
      call.seq = add('tool/call', { ...at, callId: id, name, arguments: call.block.arguments })
      if (call.approval)
        add('approval/asked', { id: 'call_0', toolName: name, callId: id, reason: prose })
      if (version && call.job) {
        jobs.push({ jobId: `job-${seq}`, kind: name, toolCall: { callId: id, rootCallId: id } })
        add('job/registered', jobs.at(-1))
      }
      for (let nth = 1; nth <= (call.subCalls ?? 0); nth++) {
        const ids = { rootCallId: id, parentCallId: id, subCallId: `${id}:${code}:${nth}` }
        add(`tool/${code}-dispatch-start`, {
          ...ids,
          name: 'bash',
          arguments: { callId: 'call_0' },
        })
        if (call.approval)
          add('approval/asked', { id: 'a', toolName: 'bash', callId: ids.subCallId })
        add(`tool/${code}-dispatch`, { ...ids, name: 'bash', content: text })
      }
      // DSH runs one program at a time.
      if (call.subCalls) answer(call)
      else open.push(call)
    }
    for (const call of reversed ? open.reverse() : open) answer(call)
    for (const call of made) if (call.interrupted === 'unstarted') answer(call)
    add('step/end', at)

    for (const [data, start] of pruned) {
      add('tool/result', data, {
        surfaceOp: { op: 'replace', start, end: start },
        sourceEventSeqs: [start],
      })
    }
    if (summarized !== undefined) {
      add('compaction/summary', {
        summary: text,
        rawOutput: [...text, { type: 'tool-call', id: rename(summarized) }],
      })
    }
  }
  for (const job of jobs) add('job/settled', job)
  add('turn/end', { turn: 1 })
  return rows
}

export const jsonLines = (rows: object[]) => rows.map((row) => `${JSON.stringify(row)}\n`).join('')

/** One step for each ID. */
export const stepsWith = (...ids: string[]): StepSpec[] => ids.map((id) => ({ calls: [{ id }] }))

export const brokenText = (options = {}) =>
  jsonLines(conversation(stepsWith('call_0', 'call_0'), options))
export const healthyText = (options = {}) =>
  jsonLines(conversation(stepsWith('call_0', 'call_1'), options))

export function store(home: string, id: string, content: string | Buffer, name = 'session.jsonl') {
  const file = join(home, 'sessions/--project--', id, name)
  mkdirSync(dirname(file), { recursive: true })
  writeFileSync(file, content, { mode: 0o600 })
  return file
}
