/** Whole runs of real hosts with and without the plugin, taking turns. Prints medians, and the median of the ratios. */
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { say, startScriptedServer } from '../../scripts/demo/scripted-server.ts'
import { adapterOf, DSH, patchableDsh } from '../support/dsh.ts'
import { HOSTS } from '../support/hosts.ts'
import { OPENCODE_2, openCodeFolder } from '../support/opencode.ts'
import { PI, piFolder } from '../support/pi.ts'
import { createSandbox, removeSandboxes } from '../support/sandbox.ts'
import { startOllama } from '../support/servers.ts'
import { playResponses } from '../support/wire-cases.ts'
import { median, table } from './table.ts'

const FINISHED = 'Finished.'
/** Words of the runs to make, such as "chunks". */
const ONLY = process.env.ONLY ?? ''
const ROUNDS = Number(process.env.ROUNDS ?? 31)

function* words(count) {
  for (let n = 0; n < count; n++) yield { content: n % 12 ? 'word ' : 'word\n' }
  yield { content: FINISHED }
}

/** Answers at once, as llama-server would. */
const instant = (window) => (incoming, body, response) => {
  const answers = {
    '/props': () => ({ default_generation_settings: { n_ctx: window } }),
    '/apply-template': () => ({ prompt: body }),
    '/tokenize': () => ({ tokens: Array(Math.ceil(body.length / 5)).fill(0) }),
  }
  const answer = answers[incoming.url.split('?')[0]]
  return answer ? response.end(JSON.stringify(answer())) : response.writeHead(404).end()
}

const row = table('Run', 'Host', 'Stock, ms', 'Guarded, ms', 'Ratio')

/** `reply` answers the first request of a run. With a `url`, a real server does. `instead` adds another plugin than ours. */
async function compare(
  label,
  host,
  { rounds = ROUNDS, reply = () => say(FINISHED), probe = instant(32_768), url, before, instead },
) {
  if (!label.includes(ONLY)) return
  const box = { stock: createSandbox(), guarded: createSandbox() }
  let first = true
  const server = await startScriptedServer(({ tools }) => {
    const answer = tools && first ? reply() : say(FINISHED)
    first &&= !tools
    return answer
  }, probe)
  const times = { stock: [], guarded: [] }
  for (let round = 0; round <= rounds; round++) {
    for (const arm of round % 2 ? ['stock', 'guarded'] : ['guarded', 'stock']) {
      const plugin = arm === 'guarded' && !instead
      const run = host.configure(box[arm], { url: url ?? server.url, plugin })
      if (arm === 'guarded') instead?.(box[arm])
      if (arm === 'guarded') await before?.()
      first = true
      const start = performance.now()
      const { stdout, stderr } = await run('Work.', { timeout: 600_000 })
      if (!stdout.includes(url ? 'ok' : FINISHED))
        throw new Error(`${label} failed in ${host.name}: ${stderr.slice(-500)}`)
      // The first round fills each home's caches.
      if (round) times[arm].push(performance.now() - start)
    }
  }
  await server.close()
  const ratio = median(times.guarded.map((time, round) => time / times.stock[round]))
  row(
    label,
    host.name,
    Math.round(median(times.stock)),
    Math.round(median(times.guarded)),
    ratio.toFixed(2),
  )
}

function* tinyFragments(name, text) {
  yield {
    tool_calls: [{ index: 0, id: 'call_0', type: 'function', function: { name, arguments: '' } }],
  }
  for (let at = 0; at < text.length; at += 16) {
    yield { tool_calls: [{ index: 0, function: { arguments: text.slice(at, at + 16) } }] }
  }
}

async function timeLargeWrite(host, bytes) {
  if (!'argument'.includes(ONLY)) return
  const box = createSandbox()
  const content = 'line\n'.repeat(bytes / 5)
  const input = JSON.stringify({ ...host.pathArgument(box, 'large.txt'), content })
  const script = playResponses([{ deltas: tinyFragments('write', input), finish: 'tool_calls' }])
  const server = await startScriptedServer(script, instant(32_768))
  const start = performance.now()
  await host
    .configure(box, { url: server.url })('Work.', { timeout: 600_000 })
    .finally(server.close)
  const time = performance.now() - start
  if (readFileSync(join(box.work, 'large.txt'), 'utf8') !== content)
    throw new Error(`${host.name} wrote something else`)
  row(`A ${bytes / 1e6} MB argument, 16 bytes a chunk`, host.name, '', Math.round(time), '')
}

function writeInto(folder, file, text) {
  mkdirSync(folder, { recursive: true })
  writeFileSync(join(folder, file), text)
}

/** What a host charges for any plugin at all. */
const EMPTY_PLUGINS = new Map([
  [
    PI,
    (box) => writeInto(join(piFolder(box), 'extensions'), 'empty.js', 'export default () => {}'),
  ],
  [
    OPENCODE_2,
    (box) =>
      writeInto(
        join(openCodeFolder(box), 'plugins'),
        'empty.js',
        "export default { id: 'empty', setup() {} }",
      ),
  ],
])

const ollama = await startOllama(32_768)
try {
  const restore = () => createSandbox().cli(['restore', '--adapter', adapterOf(patchableDsh())])
  await compare('The launch that patches', DSH, { before: restore })
  for (const host of HOSTS) {
    const instead = EMPTY_PLUGINS.get(host)
    if (instead) await compare('One request, with a plugin that does nothing', host, { instead })
    await compare('One request, unchanged', host, {})
    await compare('One request, fitted to 4,096', host, { probe: instant(4096) })
    await compare('One request, answered by real Ollama', host, { url: ollama.url })
    await compare('A reply of 100,000 chunks', host, {
      rounds: 3,
      reply: () => ({ deltas: words(100_000), finish: 'stop' }),
    })
    await timeLargeWrite(host, 5_000_000)
  }
} finally {
  await ollama.stop()
  removeSandboxes()
}
