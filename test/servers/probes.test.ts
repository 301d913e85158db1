/** The questions that are put to a server: where they go, how often, and what happens when they fail. */
import { expect, onTestFinished, test } from 'vitest'
import { dshProfile } from '../../plugin/hosts/dsh/profile.ts'
import { say, startScriptedServer } from '../../scripts/demo/scripted-server.ts'
import { guarding } from './guarded.ts'
import { countOf } from './mocks.ts'
import { conversation, lines } from './requests.ts'

const LARGE = conversation([lines(2000)])

/** Answers as a server that tells its window but cannot count. */
const telling = (window) => (incoming, _body, response) =>
  incoming.url.includes('/props')
    ? response.end(JSON.stringify({ default_generation_settings: { n_ctx: window } }))
    : response.writeHead(404).end()

const absent = (_incoming, _body, response) => response.writeHead(404).end()

async function guarded({
  probe = telling(4096),
  script = () => say('ok'),
  path = '/v1',
  ...options
} = {}) {
  const probes = []
  const server = await startScriptedServer(script, (incoming, body, response) => {
    probes.push(incoming)
    return probe(incoming, body, response)
  })
  onTestFinished(server.close)
  const guard = guarding(server.url.replace('/v1', path), options)
  return { ...server, ...guard, probes, last: () => server.requests.at(-1) }
}

const isCut = (request) => countOf(request) < countOf(LARGE) / 4

test('probes go to the same server, with its credentials and path prefix', async () => {
  const { send, probes, last, said } = await guarded({ path: '/team/v1', key: 'sesame' })
  for (const _time of [1, 2]) await send(LARGE)
  expect(probes.length).toBeGreaterThan(1)
  for (const { url, headers } of probes)
    expect([url.slice(0, 6), headers.authorization]).toEqual(['/team/', 'Bearer sesame'])
  expect(isCut(last())).toBe(true)
  expect(said).toEqual([
    expect.stringContaining('fitting requests to the 4,096-token window of tiny'),
  ])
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
  expect((await send(LARGE)).words).toBe('ok')
  expect(last()).toEqual(LARGE)
})

test.each([
  ['of no known kind', absent],
  ['of a known kind', telling(undefined)],
])(
  'a server %s that told nothing is asked again at once, and then less often',
  async (_kind, silent) => {
    let answer = silent
    const starting = await guarded({ probe: (...exchange) => answer(...exchange) })
    await starting.send(LARGE)
    answer = telling(4096)
    await starting.send(LARGE)
    expect(isCut(starting.last())).toBe(true)

    const { send, probes } = await guarded({ probe: silent })
    await send(LARGE)
    const round = probes.length
    for (const _time of [2, 3, 4, 5]) await send(LARGE)
    expect(probes.length).toBeLessThanOrEqual(round * 2)
  },
)

test('a redirected probe is not followed', async () => {
  const elsewhere = await guarded()
  const probe = (_incoming, _body, response) =>
    response.writeHead(307, { location: `${elsewhere.url}/props` }).end()
  const { send, probes } = await guarded({ probe })
  await send(LARGE)
  expect([probes.length > 0, elsewhere.probes]).toEqual([true, []])
})

test('an abort during a probe ends that request alone', async () => {
  const abort = new AbortController()
  const probe = (...exchange) => (abort.signal.aborted ? telling(4096)(...exchange) : abort.abort())
  const { send, requests, said } = await guarded({ probe })
  const [first, second] = await Promise.allSettled([send(LARGE, abort.signal), send(LARGE)])
  expect([first.reason.name, second.value.status, requests.length]).toEqual(['AbortError', 200, 1])
  expect(said).toEqual([expect.stringContaining('fitting')])
})

test('models and conversations that run at once each get their own fit', async () => {
  const probe = (incoming, ...rest) =>
    telling(incoming.url.includes('wide') ? 65_536 : 4096)(incoming, ...rest)
  const { send, requests } = await guarded({ probe })
  const jobs = Array.from({ length: 8 }, (_, n) =>
    conversation([lines(2000, `job${n}`)], { model: n % 2 ? 'wide' : 'tiny' }),
  )
  await Promise.all([...jobs, ...jobs].map((job) => send(job)))
  expect(requests).toHaveLength(16)
  for (const request of requests) {
    expect(new Set(JSON.stringify(request).match(/job\d/g)).size).toBe(1)
    expect(isCut(request)).toBe(request.model === 'tiny')
  }
})

test('a stated window serves where the server tells none', async () => {
  const { send } = await guarded({ probe: absent, settings: { window: 4096 } })
  expect((await send(LARGE)).report).toMatchObject({ window: 4096, outcome: 'fitted' })
})

test('a second overflow error ends the request, in words that start no retry', async () => {
  const script = (_request, response) =>
    void response.writeHead(400).end('maximum context length is 5020 tokens')
  const { send, requests } = await guarded({ script, probe: absent })
  const { status, text } = await send(LARGE)
  expect([status, requests.length]).toEqual([400, 2])
  expect(text).toContain('found no room')
  expect(text).not.toMatch(/429|50[0234]|524|context (length|size|window)/)
})

test('a fault in the budget is said once, and requests go through', async () => {
  const profile = { ...dshProfile, kindOf: () => JSON.parse('') }
  const { send, last, said } = await guarded({ profile, settings: { stopLoops: false } })
  for (const _time of [1, 2]) await send(LARGE)
  expect(last()).toEqual(LARGE)
  expect(said).toEqual([expect.stringContaining('the budget failed')])
})

test('the user is told once when their own words are cut, and of a pin that matches nothing', async () => {
  const { send, said } = await guarded({ settings: { pinTools: ['raed'] } })
  const request = { ...conversation([]), messages: [{ role: 'user', content: lines(2000) }] }
  for (const _time of [1, 2]) await send(request)
  expect(said.slice(1)).toEqual([
    expect.stringMatching(/does not see all that you sent.*your latest message was cut/),
    expect.stringContaining('"raed", which matches no tool or skill'),
  ])
})

test('with no known window, a cap that the host lowered to one token is raised', async () => {
  const route = { declared: () => ({ window: 4096, replyCap: 32_000 }) }
  const { send, requests } = await guarded({ probe: absent, route })
  for (const max_tokens of [1, 2000]) await send({ ...LARGE, max_tokens })
  expect(requests.map(({ max_tokens }) => max_tokens)).toEqual([1024, 2000])
})
