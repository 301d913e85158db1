/** Times `budget`, `doctor` and `raise`, against real Ollama with a synthetic model. */
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { machineFor } from '../e2e/diagnosis/machine.ts'
import { captureRequest } from '../support/capture.ts'
import { healthyText, store } from '../support/conversation.ts'
import { configureOpenCode, OPENCODE_2 } from '../support/opencode.ts'
import { configurePi } from '../support/pi.ts'
import { createSandbox, removeSandboxes } from '../support/sandbox.ts'
import { startOllama } from '../support/servers.ts'
import { tinyModel } from '../support/tiny-model.ts'
import { sourceLines } from '../support/work.ts'
import { commandTable } from './processes.ts'

const MANY = 1000
const FULL_LOG_BYTES = 2 ** 20

/** A first request, followed by reads until it has about this size. */
function grown(request, megabytes) {
  const messages = [...request.messages]
  for (let [nth, size] = [0, 0]; size < megabytes * 2 ** 20; nth++) {
    const call = {
      id: `call_${nth}`,
      type: 'function',
      function: { name: 'read', arguments: `{"file_path":"${nth}.ts"}` },
    }
    const step = [
      { role: 'assistant', content: '', tool_calls: [call] },
      { role: 'tool', tool_call_id: call.id, content: sourceLines(nth, 100).join('\n') },
    ]
    messages.push(...step)
    size += JSON.stringify(step).length
  }
  return { ...request, messages }
}

function withMoreTools(request, count) {
  const more = Array.from({ length: count }, (_, nth) => {
    const { function: stock } = request.tools[nth % request.tools.length]
    return { type: 'function', function: { ...stock, name: `mcp__server${nth % 50}__tool${nth}` } }
  })
  return { ...request, tools: [...request.tools, ...more] }
}

function saved(name: string, request: object, ...args: string[]) {
  const box = createSandbox()
  box.write('FILE', JSON.stringify(request))
  return { name, box, args }
}

/** Three hosts on one server, of which DSH has made one request. */
async function threeHosts(url: string) {
  const box = machineFor(url, 'plain', { openCode: OPENCODE_2.version })
  configurePi(box, { url, plugin: true, model: { id: 'plain' } })
  await box.run('dsh', ['--profile', 'headless', 'Say hello.'])
  return box
}

async function longUsed(url: string) {
  const box = await threeHosts(url)
  const ids = ['plain', ...Array.from({ length: MANY }, (_, nth) => `other-${nth}`)]
  const models = Object.fromEntries(ids.map((id) => [id, { name: id }]))
  const ollama = { npm: '@ai-sdk/openai-compatible', options: { baseURL: url }, models }
  const settings = { url, plugin: true, model: { id: 'plain' } }
  configureOpenCode(box, { ...settings, config: { provider: { ollama } } })
  configurePi(box, { ...settings, provider: { models: ids.map((id) => ({ id })) } })
  for (let nth = 0; nth < MANY; nth++) store(box.dshHome, `session-${nth}`, healthyText())
  const state = join(box.home, '.local/state/toolcall-guard')
  const lines = readFileSync(join(state, 'requests.jsonl'), 'utf8')
  for (const name of ['requests.jsonl', 'requests.old.jsonl'])
    writeFileSync(join(state, name), lines.repeat(FULL_LOG_BYTES / lines.length))
  return box
}

const ollama = await startOllama(4096, { plain: tinyModel('text').modelfile })
try {
  const compare = commandTable()
  const machines = [
    { name: 'Three hosts', box: await threeHosts(ollama.url) },
    { name: 'Also 1,000 models and conversations, a full log', box: await longUsed(ollama.url) },
  ] as const
  await compare(...machines, ['doctor', /pi's .*first request/], ['budget', /^Latest request/])
  await compare(
    ...machines,
    ['raise plain --use', /pi now starts with/],
    ['raise --undo', /^Changed/],
  )

  const first = await captureRequest({ host: 'dsh', model: 'plain' })
  const fromFile = ['budget FILE --window 8192', /^A request from DSH/] as const
  const small = saved("DSH's first request", first)
  await compare(small, saved('60 MB', grown(first, 60)), fromFile)
  await compare(small, saved('1,900 more tools', withMoreTools(first, 1900)), fromFile)
  await compare(
    saved("DSH's first request", first, ollama.url),
    saved('6 MB', grown(first, 6), ollama.url),
    ['budget FILE --url', /^A request from DSH to plain on Ollama/],
  )
} finally {
  await ollama.stop()
  removeSandboxes()
}
