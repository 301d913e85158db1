/** The guard in front of real Ollama, whose model really answers. */
import { afterAll, beforeAll, expect, test } from 'vitest'
import { guarding } from '../../servers/guarded.ts'
import { conversation, reads, titleRequest } from '../../servers/requests.ts'
import { postJson, startOllama } from '../../support/servers.ts'

let ollama: Awaited<ReturnType<typeof startOllama>>
beforeAll(async () => {
  ollama = await startOllama(8192, undefined, { OLLAMA_MAX_LOADED_MODELS: '1' })
})
afterAll(() => ollama?.stop())

const derive = (model: string, parameters: object) =>
  postJson(`${ollama.origin}/api/create`, { model, from: 'tiny', parameters, stream: false })

const promptTokensOf = ({ text }) => Number(/"prompt_tokens":(\d+)/.exec(text)?.[1])

test('every step is read whole, and goes once, with its check beside it', async () => {
  const sent = []
  const next = (url, init) => {
    if (url.endsWith('/chat/completions')) sent.push(JSON.parse(init.body))
    return fetch(url, init)
  }
  const { send } = guarding(ollama.url, { next })
  for (let steps = 0; steps < 14; steps++) {
    const reply = await send(conversation(reads(steps)))
    expect(reply.words).toBe('ok')
    expect(promptTokensOf(reply) + sent.at(-1).max_tokens).toBeLessThanOrEqual(8192)
  }
  expect(sent).toHaveLength(14)
  expect(ollama.log()).not.toContain('truncating input')
})

test("/v1 ignores a model's temperature, and the guard gives it back", async () => {
  // So hot that any word is as likely as the model's one answer.
  await derive('hot', { temperature: 10_000, top_p: 1 })
  const request = conversation([], { model: 'hot', max_tokens: 6, seed: 1 })
  const stock = await postJson(`${ollama.url}/chat/completions`, { ...request, stream: false })
  const native = await postJson(`${ollama.origin}/api/chat`, {
    ...request,
    stream: false,
    options: { seed: 1, num_predict: 6 },
  })
  expect([stock.choices[0].message.content, native.message.content === 'ok']).toEqual(['ok', false])

  const { send } = guarding(ollama.url, { settings: { askAgain: false } })
  expect((await send(request)).words).toBe(native.message.content)
  expect((await send({ ...request, temperature: 0.5 })).words).toBe('ok')
})

test.each(['title', 'chat'])(
  'with room for one model, a title on another takes two loads (%s first)',
  async (first) => {
    // Another window makes it another runner.
    await derive('small', { num_ctx: 2048 })
    await ollama.restart(8192)
    const { send } = guarding(ollama.url)
    const requests = [titleRequest('small'), conversation(reads(9))]
    const replies = await Promise.all(
      (first === 'title' ? requests : requests.toReversed()).map((request) => send(request)),
    )
    expect(replies.map(({ words }) => words)).toEqual(['ok', 'ok'])
    expect(ollama.log().match(/runner started in/g)).toHaveLength(2)
  },
)
