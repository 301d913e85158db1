import { execFileSync } from 'node:child_process'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { describe, expect, onTestFinished, test } from 'vitest'
import { packageRoot } from '../../../plugin/package.ts'
import { startScriptedServer } from '../../../scripts/demo/scripted-server.ts'
import {
  configureOpenCode,
  NO_INSTALLS,
  OPENCODE_VERSIONS,
  openCodeBinary,
  runOpenCode,
} from '../../support/opencode.ts'
import { createSandbox, waitFor } from '../../support/sandbox.ts'
import { playResponses, serverView, wireCases, writeWireFiles } from '../../support/wire-cases.ts'

const GUARD = pathToFileURL(join(packageRoot, 'dist/opencode.js')).href
const SHARED_INDEX = wireCases('opencode').find(({ name }) => name === 'same-index-two-ids')

/** Another plugin, which sets the provider's fetch without regard for one that is there. */
const OTHER = `const send = fetch
export default async () => ({
  async config(config) {
    config.provider.ollama.options.fetch = (url, init) =>
      SEND(url, { ...init, headers: { ...Object.fromEntries(new Headers(init.headers)), 'x-other': 'yes' } })
  },
})`

async function staged(settings?: string, mayReply = () => true) {
  const box = createSandbox()
  const headers = []
  const play = playResponses(SHARED_INDEX.responses)
  const server = await startScriptedServer(async (request, response) => {
    headers.push(response.req.headers)
    await waitFor('leave to reply', mayReply)
    return play(request)
  })
  onTestFinished(server.close)
  writeWireFiles(box)
  if (settings) box.write('../home/.config/toolcall-guard/config.jsonc', settings)
  const other = (send: string) =>
    pathToFileURL(box.write('other.js', OTHER.replace('SEND', send))).href
  const configure = (plugin = [GUARD], more = {}) =>
    configureOpenCode(box, { url: server.url, config: { plugin, ...more } })
  configure()
  return { ...server, box, headers, other, configure, runs: () => serverView(server.requests).runs }
}

describe.each(OPENCODE_VERSIONS)('OpenCode %s', (version) => {
  const run = (box, env = {}) => runOpenCode(box, version, ['run', 'Read.'], { env })

  test('chains a fetch that is already set, and adds no header', async () => {
    const { box, configure, other, headers, runs } = await staged()
    configure([other('send'), GUARD])
    expect((await run(box)).stderr).not.toContain('toolcall-guard: ')
    expect(runs()).toEqual(SHARED_INDEX.runs)
    expect(headers.map((sent) => sent['x-other'])).toEqual(['yes', 'yes', 'yes'])
    expect(JSON.stringify(headers)).not.toContain('toolcall-guard')
  })

  test('says so when another plugin displaces it, and still repairs what goes on to fetch', async () => {
    const { box, configure, other, runs } = await staged()
    configure([GUARD, other('fetch')])
    expect((await run(box)).stderr.match(/another plugin replaced the fetch/g)).toHaveLength(1)
    expect(runs()).toEqual(SHARED_INDEX.runs)
  })

  test("guards a provider from the project's own config", async () => {
    const { box, configure, url, runs } = await staged()
    configure([GUARD], { provider: {} })
    const ollama = {
      npm: '@ai-sdk/openai-compatible',
      options: { baseURL: url },
      models: { tiny: {} },
    }
    box.write('opencode.json', JSON.stringify({ provider: { ollama } }))
    await run(box)
    expect(runs()).toEqual(SHARED_INDEX.runs)
  })

  test('names a bad setting once, and starts', async () => {
    const { box, runs } = await staged('{ "windw": 4096 }')
    expect((await run(box)).stderr.match(/unknown setting "windw"/g)).toHaveLength(1)
    expect(runs()).toEqual(SHARED_INDEX.runs)
  })

  test('is off for a run with TOOLCALL_GUARD=off', async () => {
    const { box, requests } = await staged('{ "window": 4096 }')
    await run(box, { TOOLCALL_GUARD: 'off' })
    expect(requests.find(({ tools }) => tools).max_tokens).toBe(32_000)
  })

  test('shows notices in the TUI as a toast, and nowhere else', async () => {
    // Even stock 1.2.27 never draws a reply that comes while its session view is opening.
    let settled = false
    const { box } = await staged('{ "window": 8192 }', () => settled)
    const options = { cwd: box.work, env: { ...box.env, ...NO_INSTALLS }, encoding: 'utf8' }
    const tmux = (...args) =>
      execFileSync('tmux', ['-u', '-S', join(box.root, 'tmux'), ...args], options)
    tmux('new-session', '-d', '-x', '120', '-y', '40', openCodeBinary(version), '--prompt', 'Read.')
    // 1.2.27 outlives the hang-up that closing its pane would send. tmux ends with its only pane.
    const pid = Number(tmux('display-message', '-p', '#{pane_pid}'))
    onTestFinished(() => void process.kill(pid, 'SIGKILL'))
    const screenWhen = (what, check) =>
      waitFor(what, () => {
        const screen = tmux('capture-pane', '-p')
        return check(screen) && screen
      })
    const toast = await screenWhen('the toast', (screen) =>
      screen.includes('toolcall-guard: fitting'),
    )
    expect(toast).toMatch(/┃ +toolcall-guard: fitting requests/)
    await screenWhen('the toast to go', (screen) => !screen.includes('toolcall-guard: '))
    settled = true
    const after = await screenWhen('the reply', (screen) => screen.includes('Finished.'))
    expect(after).toContain('Finished.')
    expect(after).not.toContain('toolcall-guard: ')
  })
})

test('OpenCode 1.19.5 takes settings from the plugin options', async () => {
  const { box, configure } = await staged()
  configure([[GUARD, { window: 4096 }]])
  expect((await runOpenCode(box, '1.19.5', ['run', 'Read.'])).stderr).toContain(
    'the 4,096-token window',
  )
})
