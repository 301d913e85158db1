/** What the guard's questions add on real Ollama and llama-server: to the first request of a launch, and to a step. */
import { loadavg } from 'node:os'
import { DEFAULT_SETTINGS } from '../../plugin/config.ts'
import { Guard } from '../../plugin/guard/guard.ts'
import { Notices } from '../../plugin/guard/notices.ts'
import { dshProfile } from '../../plugin/hosts/dsh/profile.ts'
import { conversation, reads } from '../servers/requests.ts'
import { createSandbox, removeSandboxes } from '../support/sandbox.ts'
import { startLlamaServer, startOllama } from '../support/servers.ts'
import { median, table } from './table.ts'

const WINDOW = 8192
const ROUNDS = Number(process.env.ROUNDS ?? 15)

/** The paths that the latest guarded request asked about. Unlike times, these do not depend on the machine's load. */
const probes: string[] = []

function noting(url: string, init: RequestInit) {
  if (!url.endsWith('/chat/completions')) probes.push(new URL(url).pathname)
  return fetch(url, init)
}

function launch({ isNewHome }) {
  if (isNewHome) process.env.XDG_STATE_HOME = createSandbox().home
  const guard = new Guard(dshProfile, DEFAULT_SETTINGS, new Notices(() => {}))
  return guard.wrap(noting, () => ({ selfHosted: true, declared: () => ({}) }))
}

async function timed(send, url: string, request: object) {
  const started = performance.now()
  const response = await send(`${url}/chat/completions`, {
    method: 'POST',
    body: JSON.stringify(request),
  })
  if (!(await response.text()).includes('"ok"')) throw new Error('The model did not answer.')
  return performance.now() - started
}

/** The prompt is in the server's cache for both, so no prefill hides the guard's time. */
async function compare(url: string, request: object, guardedFetch) {
  const [stock, guarded] = [[], []]
  for (let round = 0; round < ROUNDS; round++) {
    const send = await guardedFetch()
    await timed(fetch, url, request)
    stock.push(await timed(fetch, url, request))
    probes.length = 0
    guarded.push(await timed(send, url, request))
  }
  const added = median(guarded.map((ms, round) => ms - stock[round]))
  return [median(stock), median(guarded), added].map(Math.round).concat(probes.join(' '))
}

const row = table('Server', 'Request', 'Stock, ms', 'Guarded, ms', 'Added, ms', 'Probes', 'Load')
for (const [name, start] of [
  ['Ollama', startOllama],
  ['llama-server', startLlamaServer],
]) {
  const { url, stop } = await start(WINDOW)
  const step = async () => {
    const send = launch({ isNewHome: false })
    await timed(send, url, conversation(reads(5)))
    return send
  }
  try {
    for (const [what, steps, guardedFetch] of [
      ['First of the first launch', 5, () => launch({ isNewHome: true })],
      ['First of a later launch', 5, () => launch({ isNewHome: false })],
      ['A short step', 6, step],
      ['A long step', 7, step],
    ])
      row(
        name,
        what,
        ...(await compare(url, conversation(reads(steps)), guardedFetch)),
        loadavg()[0].toFixed(1),
      )
  } finally {
    await stop()
  }
}
removeSandboxes()
