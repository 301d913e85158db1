/** The guard's own work, in process: fitting real hosts' requests, and passing long replies on. */
import { Budget } from '../../plugin/budget/fit.ts'
import { DEFAULT_SETTINGS } from '../../plugin/config.ts'
import { Guard } from '../../plugin/guard/guard.ts'
import { Notices } from '../../plugin/guard/notices.ts'
import { dshProfile } from '../../plugin/hosts/dsh/profile.ts'
import { openCodeProfile } from '../../plugin/hosts/opencode/profile.ts'
import { piProfile } from '../../plugin/hosts/pi/profile.ts'
import { numbered, step } from '../budget/requests.ts'
import { captureRequest } from '../support/capture.ts'
import { OPENCODE_2 } from '../support/opencode.ts'
import { createSandbox, removeSandboxes } from '../support/sandbox.ts'
import { ROUNDS } from './processes.ts'
import { median, table } from './table.ts'

async function milliseconds(work) {
  const times = []
  // The first round would time the compiler.
  for (let round = 0; round <= ROUNDS; round++) {
    const start = performance.now()
    await work()
    if (round) times.push(performance.now() - start)
  }
  return median(times)
}

function grown(request, bytes) {
  const messages = [...request.messages]
  for (let n = 0, size = JSON.stringify(request).length; size < bytes; n++) {
    const added = step(`s${n}`, [numbered(20 + ((n * 37) % 120), `file${n}_`)])
    messages.push(...added)
    size += JSON.stringify(added).length
  }
  return JSON.stringify({ ...request, messages })
}

const WINDOW = 32_768

const fitRow = table('Request', 'KB', 'Parse and write, ms', 'First fit, ms', 'Next fit, ms')
for (const [host, profile] of [
  ['dsh', dshProfile],
  [OPENCODE_2.version, openCodeProfile],
  ['pi', piProfile],
]) {
  const request = await captureRequest({ host })
  for (const bytes of [130_000, 13_000_000]) {
    const body = grown(request, bytes)
    const fitWith = async (budget) =>
      JSON.stringify((await budget.fit(JSON.parse(body), { window: WINDOW })).request).length
    const used = new Budget(profile, DEFAULT_SETTINGS)
    const times = [
      await milliseconds(() => JSON.stringify(JSON.parse(body))),
      await milliseconds(() => fitWith(new Budget(profile, DEFAULT_SETTINGS))),
      await milliseconds(() => fitWith(used)),
    ]
    fitRow(profile.name, bytes / 1000, ...times.map((ms) => ms.toFixed(1)))
  }
}
removeSandboxes()

const REQUEST = { model: 'tiny', stream: true, messages: [{ role: 'user', content: 'Go.' }] }
const WRITE = {
  type: 'function',
  function: {
    name: 'write',
    parameters: { type: 'object', properties: { content: { type: 'string' } } },
  },
}
process.env.XDG_STATE_HOME = createSandbox().root

/** Returns the most that the heap grew, in MB. */
async function pass(count, deltaAt) {
  const event = (delta, finish_reason = null) =>
    `data: ${JSON.stringify({ choices: [{ index: 0, delta, finish_reason }] })}\n\n`
  function* bytes() {
    for (let at = 0; at < count; at += 100)
      yield Buffer.from(Array.from({ length: 100 }, (_, n) => event(deltaAt(at + n))).join(''))
    yield Buffer.from(`${event({}, 'stop')}data: [DONE]\n\n`)
  }
  const guard = new Guard(dshProfile, { ...DEFAULT_SETTINGS, budget: false }, new Notices(() => {}))
  const server = async () => new Response(ReadableStream.from(bytes()))
  const init = { body: JSON.stringify({ ...REQUEST, tools: [WRITE] }) }
  const { body } = await guard.wrap(server, () => ({ selfHosted: true }))(
    'http://127.0.0.1/v1/chat/completions',
    init,
  )
  const start = process.memoryUsage().heapUsed
  let [peak, last] = [start, '']
  for await (const chunk of body)
    [peak, last] = [Math.max(peak, process.memoryUsage().heapUsed), chunk]
  if (Buffer.from(last).includes('"error"')) throw new Error(String(Buffer.from(last)))
  return Math.round((peak - start) / 2 ** 20)
}

const argumentOf = (count) => (at) => {
  const called = at
    ? { arguments: at < count - 1 ? 'five ' : '"}' }
    : { name: 'write', arguments: '{"content":"' }
  return { tool_calls: [{ index: 0, id: at ? undefined : 'call_0', function: called }] }
}
const textCallOf = (count) => (at) => {
  if (!at) return { content: '<tool_call>{"name":"write","arguments":{"content":"' }
  return { content: at < count - 1 ? 'five ' : '"}}</tool_call>' }
}
const streamRow = table('Reply', 'Chunks', 'ms', 'Heap growth, MB')
for (const [label, deltasOf] of [
  ['Text', () => () => ({ content: 'word ' })],
  ['One argument, 5 bytes a chunk', argumentOf],
  ['One call as text, 5 bytes a chunk', textCallOf],
]) {
  for (const count of [50_000, 500_000]) {
    let growth = 0
    const time = await milliseconds(async () => {
      growth = Math.max(growth, await pass(count, deltasOf(count)))
    })
    streamRow(label, count, Math.round(time), growth)
  }
}
removeSandboxes()
