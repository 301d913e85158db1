import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { describe, expect, test } from 'vitest'
import { packageRoot } from '../../../plugin/package.ts'
import { say } from '../../../scripts/demo/scripted-server.ts'
import { OLD_OPENCODE, OPENCODE, OPENCODE_2 } from '../../support/opencode.ts'
import { brokenCalls, ENTRY, staged } from './staged.ts'

const BOTH = brokenCalls(OPENCODE).runs

const activityIn = (box, { version }) =>
  JSON.parse(
    readFileSync(join(box.home, `.local/state/toolcall-guard/hosts/OpenCode-${version}.json`)),
  )

/** Loaders that stand for a release without the API that routes are read from. */
const WITHOUT_ROUTES = {
  1: `import server from '${ENTRY}'
    export default async (input) => {
      const { config, 'chat.headers': headers, ...hooks } = await server(input)
      return hooks
    }`,
  2: `import plugin from '${ENTRY}'
    export default { id: plugin.id, setup: ({ model, provider, ...context }) => plugin.setup(context) }`,
}

describe.each([OPENCODE_2, OPENCODE, OLD_OPENCODE])('$name', (host) => {
  test('loads by the loader file, works, and records both', async () => {
    const { box, run, runs, headers } = await staged(host)
    expect((await run()).stderr).not.toContain('toolcall-guard')
    expect(runs()).toEqual(BOTH)
    expect(JSON.stringify(headers.map(Object.keys))).not.toContain('toolcall-guard')
    expect(activityIn(box, host)).toMatchObject({
      version: host.version,
      guardedAt: expect.any(String),
    })
  })

  test('acts once, and names a bad setting once, when it is registered twice', async () => {
    const config = { plugin: [packageRoot] }
    const { run, runs } = await staged(host, { settings: { windw: 4096 }, config })
    expect((await run()).stderr.match(/unknown setting \\?"windw/g)).toHaveLength(1)
    expect(runs()).toEqual(BOTH)
  })
})

describe.each([OPENCODE_2, OPENCODE])('$name', (host) => {
  test('goes on repairing and fitting without the API for routes, and says so', async () => {
    const loader = WITHOUT_ROUTES[host.version[0]]
    const { run, runs } = await staged(host, { loader, settings: { window: 4096 } })
    const { stderr } = await run()
    expect(stderr.match(/the host's routes could not be read/g)).toHaveLength(1)
    expect(stderr).toContain('the 4,096-token window')
    expect(runs()).toEqual(BOTH)
  })

  test.each([
    ['@ai-sdk/openai', '/v1/responses'],
    ['@ai-sdk/anthropic', '/v1/messages'],
  ])('says once that %s at a self-hosted URL is not guarded', async (npm, path) => {
    const seen = []
    const fallback = (request, _body, response) => {
      if (request.method === 'POST') seen.push(request)
      response.writeHead(400).end('{"error":{"message":"No such API."}}')
    }
    const { box, url, configure, run } = await staged(host, { fallback })
    const ollama = { npm, options: { baseURL: url, apiKey: 'none' }, models: { tiny: {} } }
    configure({ config: { provider: { ollama } } })
    const { stderr } = await run()
    expect(stderr.split(`requests to ${path} are not guarded`)).toHaveLength(2)
    expect(stderr).toContain('No such API.')
    expect(new Set(seen.map((request) => request.url))).toEqual(new Set([path]))
    expect(seen.flatMap(({ headers }) => Object.keys(headers)).join()).not.toContain('toolcall')
    expect(activityIn(box, host).unguarded.path).toBe(path)
  })

  test('sends the server nothing of a refused request, and does not compact for it', async () => {
    const { box, run, requests } = await staged(host, { settings: { window: 4096 } })
    box.write('AGENTS.md', 'Keep every parcel in the depot until the courier calls. '.repeat(900))
    expect((await run(['--title', 'A title'])).stderr).toContain('nothing was sent')
    expect(requests).toEqual([])
  })

  test("guards a provider from the project's own config", async () => {
    const { box, url, run, runs } = await staged(host, { config: { provider: {} } })
    const npm = '@ai-sdk/openai-compatible'
    const ollama = { npm, options: { baseURL: url }, models: { tiny: {} } }
    box.write('opencode.json', JSON.stringify({ provider: { ollama } }))
    await run()
    expect(runs()).toEqual(BOTH)
  })

  test('takes settings from the plugin options', async () => {
    const config = { plugin: [[packageRoot, { window: 4096 }]] }
    const { run } = await staged(host, { loader: null, config })
    expect((await run()).stderr).toContain('the 4,096-token window')
  })

  test('is off for a run with TOOLCALL_GUARD=off', async () => {
    const script = () => say('Done.')
    const { run, chats } = await staged(host, { script, settings: { window: 4096 } })
    await run([], { TOOLCALL_GUARD: 'off' })
    const [{ max_tokens, max_completion_tokens }] = chats()
    expect(max_tokens ?? max_completion_tokens).toBe(32_000)
  })
})

describe.each([OPENCODE, OLD_OPENCODE])(
  "$name and a plugin that sets the provider's fetch",
  (host) => {
    const other = (box, send: string) => {
      const code = `const send = fetch
      export default async () => ({
        async config(config) {
          config.provider.ollama.options.fetch = (url, init) =>
            ${send}(url, { ...init, headers: { ...Object.fromEntries(new Headers(init.headers)), 'x-other': 'yes' } })
        },
      })`
      return pathToFileURL(box.write('other.js', code)).href
    }

    test('chains a fetch that is already set', async () => {
      const { box, configure, run, headers, runs } = await staged(host, { loader: null })
      configure({ config: { plugin: [other(box, 'send'), ENTRY] } })
      expect((await run()).stderr).not.toContain('toolcall-guard: ')
      expect(runs()).toEqual(BOTH)
      expect(headers.map((sent) => sent['x-other'])).toEqual(['yes', 'yes', 'yes'])
    })

    test('says so when it is displaced, and still repairs what goes on to fetch', async () => {
      const { box, configure, run, runs } = await staged(host, { loader: null })
      configure({ config: { plugin: [ENTRY, other(box, 'fetch')] } })
      expect((await run()).stderr.match(/another plugin replaced the fetch/g)).toHaveLength(1)
      expect(runs()).toEqual(BOTH)
    })
  },
)
