import { readdirSync, readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { DEFAULT_SETTINGS } from '../../plugin/config.ts'
import { readActivities } from '../../plugin/guard/activity.ts'
import { Guard } from '../../plugin/guard/guard.ts'
import { logFile, olderLogFile, savedRequestsFolder } from '../../plugin/guard/log.ts'
import { Notices } from '../../plugin/guard/notices.ts'
import { dshProfile } from '../../plugin/hosts/dsh/profile.ts'
import { callTool, say, startScriptedServer } from '../../scripts/demo/scripted-server.ts'
import { numbered, prose, requestOf, step, tokensOf, user } from '../budget/requests.ts'
import { scratchHome } from '../scripts/setup/home.ts'

const LARGE = requestOf([user('Rename the module.'), ...step('s', [numbered(2000)])])
const ROUTE = { selfHosted: true, declared: () => ({}) }

/** Answers as a server that tells its window but cannot count. */
const telling = (window) => (incoming, _body, response) =>
  incoming.url.includes('/props')
    ? response.end(JSON.stringify({ default_generation_settings: { n_ctx: window() } }))
    : response.writeHead(404).end()

async function guarded({
  probe = telling(() => 4096),
  script = () => say('ok'),
  settings = {},
  profile = dshProfile,
} = {}) {
  const home = scratchHome()
  const probes = []
  const server = await startScriptedServer(script, (incoming, body, response) => {
    probes.push(incoming)
    return probe(incoming, body, response)
  })
  onTestFinished(server.close)
  const said = []
  const guard = new Guard(
    profile,
    { ...DEFAULT_SETTINGS, ...settings },
    new Notices((line) => said.push(line)),
  )
  async function send(request = LARGE, { url = server.url, signal, route = ROUTE } = {}) {
    const init = {
      method: 'POST',
      headers: { 'x-api-key': 'sesame' },
      body: JSON.stringify({ ...request, stream: true }),
      signal,
    }
    const response = await guard.wrap(fetch, () => route)(`${url}/chat/completions`, init)
    return { status: response.status, text: await response.text() }
  }
  return { ...server, home, guard, probes, said, send, last: () => server.requests.at(-1) }
}

const UNTOUCHED = { ...LARGE, stream: true }

test('other URLs pass untouched, and cloud providers get no probes', async () => {
  const { guard, send, probes, last } = await guarded()
  await send(LARGE, { route: { ...ROUTE, selfHosted: false } })
  expect([probes, last()]).toEqual([[], UNTOUCHED])

  const next = vi.fn(async () => new Response('{}'))
  const init = { method: 'POST', body: JSON.stringify(LARGE) }
  const urls = ['http://127.0.0.1/v1/responses', 'https://api.deepseek.com/chat/completions']
  for (const url of urls) await guard.wrap(next, () => ROUTE)(url, init)
  expect(next.mock.calls.map(([url, { body }]) => [url, body])).toEqual(
    urls.map((url) => [url, init.body]),
  )
})

test('a log that cannot be written costs one notice', async () => {
  const { send, home, said } = await guarded()
  home.write('.local', 'a file where a folder should be')
  expect([(await send()).status, (await send()).status]).toEqual([200, 200])
  expect(said.filter((line) => line.includes('log cannot be written'))).toHaveLength(1)
})

test('the log is bounded, and holds no text or credentials', async () => {
  const { send, home } = await guarded()
  home.write('.local/state/toolcall-guard/requests.jsonl', prose(30_000))
  await send()
  expect(statSync(olderLogFile()).size).toBeGreaterThan(2 ** 20)
  const log = readFileSync(logFile(), 'utf8')
  expect(JSON.parse(log).report).toMatchObject({
    outcome: 'fitted',
    window: 4096,
    reductions: ['newest output'],
  })
  expect(log).not.toMatch(/sesame|Rename|export const|127\.0/)
})

test('saved requests are few, private and without credentials', async () => {
  const { send } = await guarded({ settings: { saveRequests: true } })
  for (let n = 0; n < 22; n++)
    await send({
      ...requestOf([user('Go.')]),
      api_key: 'sesame',
      extra_body: { top_k: 5, keys: ['sesame'], route: [{ api_key: 'sesame' }] },
    })
  const files = readdirSync(savedRequestsFolder()).map((name) => join(savedRequestsFolder(), name))
  expect(files).toHaveLength(20)
  expect(JSON.parse(readFileSync(files[0], 'utf8'))).toEqual({
    ...requestOf([user('Go.')]),
    extra_body: { top_k: 5, route: [{}] },
    stream: true,
  })
  if (process.platform !== 'win32') expect(statSync(files[0]).mode & 0o077).toBe(0)
})

test('when routes cannot be read, a server on this machine is still repaired and fitted', async () => {
  const { guard, url, last, said } = await guarded({
    script: () => callTool('read', { path: 'a', mode: 'fast' }),
  })
  const init = { method: 'POST', body: JSON.stringify(UNTOUCHED) }
  const broken = guard.wrap(fetch, () => undefined.providers)
  expect(await (await broken(`${url}/chat/completions`, init)).text()).toMatch(
    /"id":"tg\w{8}_call_0"/,
  )
  expect(tokensOf(last())).toBeLessThan(4096)
  expect(said[0]).toContain('routes could not be read')
})

test.each(['/v1/responses', '/v1/messages', '/api/chat'])(
  'a self-hosted %s gets one notice',
  async (path) => {
    const { guard, said } = await guarded()
    guard.activity.loaded('1.0.0')
    const init = { method: 'POST', body: '{"model":"tiny"}' }
    const next = vi.fn(async () => new Response('{}'))
    for (const _time of [1, 2]) await guard.wrap(next, () => ROUTE)(`http://127.0.0.1${path}`, init)
    expect(next.mock.calls[1][1]).toBe(init)
    expect(said).toEqual([expect.stringContaining(`requests to ${path} are not guarded`)])
    expect(readActivities()).toMatchObject([{ host: 'DSH', version: '1.0.0', unguarded: { path } }])
    expect(readActivities()[0].guardedAt).toBeUndefined()
  },
)
