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

test('probes go to the same server, with its credentials and path prefix', async () => {
  const { send, url, probes, last, said } = await guarded()
  await send(LARGE, { url: url.replace('/v1', '/team/v1') })
  await send(LARGE, { url: url.replace('/v1', '/team/v1') })
  expect(probes.length).toBeGreaterThan(1)
  for (const probe of probes)
    expect([probe.url.slice(0, 6), probe.headers['x-api-key']]).toEqual(['/team/', 'sesame'])
  expect(last().messages.at(-1).content).toContain('Cut to fit')
  expect(said).toEqual([
    expect.stringContaining('fitting requests to the 4,096-token window of tiny'),
  ])
})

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

test.each([
  ['HTML', (response) => response.end('<html>Sign in</html>')],
  ['401', (response) => response.writeHead(401).end('{}')],
  [
    'nonsense',
    (response) =>
      response.end('{"models":[7,null],"data":"x","default_generation_settings":{"n_ctx":-1}}'),
  ],
  ['a dropped connection', (response) => response.destroy()],
  ['nothing', () => {}],
])('when probes get %s, the request goes untouched', async (_answer, answer) => {
  const probe = (_incoming, _body, response) => answer(response)
  const { send, last } = await guarded({ probe, settings: { loadTimeoutSeconds: 0.2 } })
  expect((await send()).text).toContain('ok')
  expect(last()).toEqual(UNTOUCHED)
})

test('a server that told nothing is asked again at once, and then less often', async () => {
  const absent = (_incoming, _body, response) => response.writeHead(404).end()
  let answer = absent
  const starting = await guarded({ probe: (...exchange) => answer(...exchange) })
  await starting.send()
  answer = telling(() => 4096)
  await starting.send()
  expect(tokensOf(starting.last())).toBeLessThan(4096)

  const { send, probes } = await guarded({ probe: absent })
  await send()
  const round = probes.length
  for (const _time of [2, 3, 4, 5]) await send()
  expect(probes.length).toBeLessThanOrEqual(round * 2)
})

test('a redirected probe is not followed', async () => {
  const elsewhere = await guarded()
  const probe = (_incoming, _body, response) =>
    response.writeHead(307, { location: `${elsewhere.url}/props` }).end()
  const { send, probes } = await guarded({ probe })
  await send()
  expect([probes.length > 0, elsewhere.probes]).toEqual([true, []])
})

test('an abort during a probe ends that request alone', async () => {
  const abort = new AbortController()
  const probe = (...exchange) =>
    abort.signal.aborted ? telling(() => 4096)(...exchange) : abort.abort()
  const { send, requests, said } = await guarded({ probe })
  const [first, second] = await Promise.allSettled([send(LARGE, { signal: abort.signal }), send()])
  expect([first.reason.name, second.value.status, requests.length]).toEqual(['AbortError', 200, 1])
  expect(said).toEqual([expect.stringContaining('fitting')])
})

test('models and conversations that run at once each get their own fit', async () => {
  const probe = (incoming, ...rest) =>
    telling(() => (incoming.url.includes('wide') ? 16_384 : 4096))(incoming, ...rest)
  const { send, requests } = await guarded({ probe })
  const jobs = Array.from({ length: 8 }, (_, n) => ({
    ...requestOf([user(`Job ${n}.`), ...step('s', [numbered(2000, `job${n}_`)])]),
    model: n % 2 ? 'wide' : 'tiny',
  }))
  await Promise.all([...jobs, ...jobs].map((job) => send(job)))
  expect(requests).toHaveLength(16)
  for (const request of requests) {
    expect(new Set(JSON.stringify(request).match(/(?<=job ?)\d/gi)).size).toBe(1)
    expect(tokensOf(request) > 4096).toBe(request.model === 'wide')
  }
})

test('a stated window serves where the server tells none', async () => {
  const { send, last } = await guarded({
    probe: telling(() => undefined),
    settings: { window: 4096 },
  })
  await send()
  expect(tokensOf(last())).toBeLessThan(4096)
})

test('a second overflow error ends the request, in words that start no retry', async () => {
  const script = (_request, response) =>
    void response.writeHead(400).end('maximum context length is 5020 tokens')
  const { send, requests } = await guarded({ script, probe: telling(() => undefined) })
  const { status, text } = await send()
  expect([status, requests.length]).toEqual([400, 2])
  expect(text).toContain('found no room')
  expect(text).not.toMatch(/429|50[0234]|524|context (length|size|window)/)
})

test('usage that shows truncation is reported, and later requests are tighter', async () => {
  const script = (request) => ({
    ...say('ok'),
    usage: { prompt_tokens: Math.min(tokensOf(request), 4096) },
  })
  const { send, last, said } = await guarded({ script, probe: telling(() => undefined) })
  await send()
  expect(said).toEqual([expect.stringMatching(/truncated a request to tiny.*fitted to 4,096/)])
  await send()
  expect(tokensOf(last())).toBeLessThan(4096)
})

test('a fault in the budget is said once, and requests go through', async () => {
  const { send, last, said } = await guarded({
    profile: { ...dshProfile, purposeOf: () => JSON.parse('') },
  })
  await send()
  await send()
  expect(last()).toEqual(UNTOUCHED)
  expect(said.filter((line) => line.includes('the budget failed'))).toHaveLength(1)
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
