/** Releases and kinds of Ollama that the end-to-end tests cannot run. */
import { describe, expect, test } from 'vitest'
import { ollama } from '../../plugin/servers/ollama.ts'
import { guarding } from './guarded.ts'
import { standInOllama } from './ollama-stand-in.ts'
import { conversation, lines, reads, titleRequest } from './requests.ts'

const REQUEST = { model: 'tiny', messages: [{ role: 'user', content: 'word '.repeat(3000) }] }

async function asking(kind) {
  const mock = await standInOllama(kind)
  const server = await ollama.recognise(mock.client, [])
  const loaded = await server.loaded(mock.client, 'tiny')
  const within = async (bound, fields = {}) =>
    (await server.count(mock.client, { ...REQUEST, ...fields }))?.(bound)
  return { ...mock, loaded, within }
}

describe('the size check', () => {
  test.each([
    ['its window', {}],
    [
      'a window that 0.24 lowered to the trained length',
      { version: '0.24.0', trained: 8192, dropsPast: 32_768 },
    ],
  ])('holds a prompt to a bound within %s', async (_window, kind) => {
    const { within } = await asking(kind)
    expect([await within(2900), await within(3100)]).toEqual([false, true])
  })

  test.each(['minimal', 'xhigh'])(
    'works with the effort %s, which only /v1 takes',
    async (effort) => {
      expect(await (await asking({})).within(3100, { reasoning_effort: effort })).toBe(true)
    },
  )

  test.each([
    [
      'an odd setting above the trained length',
      { version: '0.24.0', trained: 8192, dropsPast: 20_000 },
    ],
    [
      'a proxy that drops the debug field',
      { routes: { 'POST /api/chat': () => ({ done: true }) } },
    ],
  ])('is given up after %s', async (_kind, kind) => {
    const { within, loaded, posts } = await asking(kind)
    expect([loaded.window, await within(2900)]).toEqual([8192, undefined])
    const asked = posts().length
    expect([await within(3100), posts().length]).toEqual([undefined, asked])
  })

  test('is never sent to a release that would run the model for it', async () => {
    const { within, posts } = await asking({ version: '0.11.4' })
    expect(await within(3100)).toBeUndefined()
    expect(posts()).not.toContain('POST /api/chat')
  })

  test('that says no beside a request keeps its reply from the host', async () => {
    // Three times the estimate, as rare characters can be.
    const mock = await standInOllama({
      count: (text) => text.split('parcel').length * 30 + text.split(' a').length,
    })
    const { words } = await guarding(mock.url).send(conversation(reads(5)))
    expect(words).toBe('whole')
    expect(JSON.stringify(mock.requests.at(-1)).length).toBeLessThan(
      JSON.stringify(conversation(reads(5))).length,
    )
  })

  test('is left out for a step whose bytes prove that it fits', async () => {
    const mock = await standInOllama()
    const { send } = guarding(mock.url)
    await send(conversation(reads(5)))
    mock.asked.length = 0
    expect((await send(conversation(reads(6)))).report.method).toBe('bounded')
    expect(mock.asked.map(({ path }) => path)).toEqual(['GET /api/ps'])
  })

  test('runs beside the request', async () => {
    let arrived = 0
    const mock = await standInOllama()
    const { send } = guarding(mock.url, {
      // The check is held back until the request has arrived, which a check that came first would wait for in vain.
      next: async (url, init) => {
        if (url.endsWith('/api/chat'))
          arrived = await expect
            .poll(() => mock.requests.length)
            .toBe(1)
            .then(() => 1)
        return fetch(url, init)
      },
    })
    const { words, report } = await send(conversation(reads(5)))
    expect([words, report.method, arrived, mock.requests.length]).toEqual([
      'whole',
      'checked',
      1,
      1,
    ])
  })
})

test('a cloud model is never loaded', async () => {
  const { loaded, posts } = await asking({ entry: { remote_host: 'https://cloud.invalid' } })
  expect([loaded.window, posts()]).toEqual([undefined, []])
})

test('an MLX model gets its trained length, not the hint in the running list', async () => {
  const mock = await standInOllama({
    window: 4096,
    dropsPast: 131_072,
    entry: { details: { format: 'safetensors' } },
  })
  const { words, report } = await guarding(mock.url).send(conversation(reads(20)))
  expect([words, report.window, report.outcome]).toEqual(['whole', 131_072, 'unchanged'])
  expect(mock.posts()).toEqual(['POST /api/show'])
})

test('a release that tells no window is loaded once, and then judged by its usage', async () => {
  const mock = await standInOllama({ version: '0.9.6', atLimit: 'cut' })
  const { send } = guarding(mock.url)
  for (const steps of [2, 3, 14, 15])
    expect((await send(conversation(reads(steps)))).words).toBe('whole')
  expect(mock.posts()).toEqual(['POST /api/show', 'POST /api/generate'])
})

test('a later launch asks nothing slow, until the model is made anew', async () => {
  const mock = await standInOllama()
  await guarding(mock.url).send(conversation([]))
  mock.asked.length = 0
  const { report } = await guarding(mock.url, { isNewHome: false }).send(conversation([]))
  expect([report.window, mock.posts()]).toEqual([8192, []])
  expect(mock.requests.at(-1).temperature).toBe(0.8)

  Object.assign(mock.model, { digest: 'def' })
  await guarding(mock.url, { isNewHome: false }).send(conversation([]))
  expect(mock.posts().toSorted()).toEqual(['POST /api/generate', 'POST /api/show'])
})

test('no model is loaded to ask about a title', async () => {
  const mock = await standInOllama()
  await guarding(mock.url).send(titleRequest('tiny'))
  expect(mock.posts()).toEqual(['POST /api/show'])
})

test.each([
  [
    "the model's own values",
    'stop "x"\ntemperature 0.6\ntop_p                 0.95',
    {},
    { temperature: 0.6, top_p: 0.95 },
  ],
  ["Ollama's usual ones", 'top_k 20', {}, { temperature: 0.8, top_p: 0.9 }],
  ['a zero of its own', 'temperature 0', {}, { temperature: 0, top_p: 0.9 }],
  [
    'what the host sets',
    'temperature 0.6',
    { temperature: 0, top_p: 1 },
    { temperature: 0, top_p: 1 },
  ],
])('sampling uses %s', async (_what, parameters, fields, expected) => {
  const mock = await standInOllama({ parameters })
  await guarding(mock.url).send(conversation([], fields))
  expect(mock.requests).toMatchObject([expected])
})

test.each([
  ['cut to half, as from 0.30.11', 'halved', 4096],
  ['cut to half', 'halved', 6000],
  ['cut to the window', 'cut', 4096],
  [
    "refused by a model's own template",
    'request (9000 tokens) exceeds the available context size (4096 tokens)',
    4096,
  ],
  [
    'refused with no number',
    'the prompt is longer than the context length currently available to the model',
    4096,
  ],
])(
  'behind a gateway, a last message that is %s gives the window (%s, %i)',
  async (_how, atLimit, window) => {
    const mock = await standInOllama({ hidden: true, atLimit, window })
    const { words, report } = await guarding(mock.url).send(conversation([lines(900)]))
    expect([words, report.window]).toEqual(['whole', window])
  },
)
