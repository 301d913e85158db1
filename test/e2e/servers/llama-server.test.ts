import { expect, onTestFinished, test } from 'vitest'
import { guarding } from '../../servers/guarded.ts'
import { conversation, lines } from '../../servers/requests.ts'
import { postJson, startLlamaServer } from '../../support/servers.ts'

/** The model is so quick that one request may be over before the other arrives. */
async function inSomeRound(happens) {
  for (let round = 0; round < 30; round++) if (await happens(`r${round}`)) return true
  return false
}

test('llama-server with its default slots serves two large conversations at once', async () => {
  const server = await startLlamaServer(8192, undefined, [])
  onTestFinished(server.stop)
  const pair = (round: string) =>
    ['one', 'other'].map((name) =>
      conversation([0, 1, 2, 3].map((nth) => lines(110, `${name} ${round} ${nth}`))),
    )
  const post = async (request) =>
    (
      await fetch(`${server.url}/chat/completions`, {
        method: 'POST',
        body: JSON.stringify(request),
      })
    ).text()
  const collides = async (name: string) =>
    (await Promise.all(pair(`s${name}`).map(post)))
      .join()
      .includes('Context size has been exceeded')
  expect(await inSomeRound(collides)).toBe(true)

  let sent = 0
  const next = (url, init) => {
    if (url.endsWith('/chat/completions')) sent++
    return fetch(url, init)
  }
  const { send, said } = guarding(server.url, { next })
  const round = async (name: string) => {
    sent = 0
    const replies = await Promise.all(pair(name).map((request) => send(request)))
    // A word that was shown before the failure stays above the new reply.
    for (const { words, text } of replies)
      expect([words, text.includes('error')]).toEqual([
        expect.stringMatching(/^(?:ok\n\n)?ok$/),
        false,
      ])
  }
  const learns = (name: string) => round(name).then(() => said.join().includes('share one window'))
  expect(await inSomeRound(learns)).toBe(true)
  await round('second')
  expect(sent).toBe(2)
})

test('it holds a reply to a JSON schema beside tools', async () => {
  const { url, stop } = await startLlamaServer(4096)
  onTestFinished(stop)
  const schema = {
    type: 'object',
    properties: { name: { enum: ['read'] } },
    required: ['name'],
    additionalProperties: false,
  }
  const response_format = { type: 'json_schema', json_schema: { name: 'call', schema } }
  const request = conversation([], {
    stream: false,
    stream_options: undefined,
    max_tokens: 300,
    seed: 1,
    response_format,
  })
  const { choices } = await postJson(`${url}/chat/completions`, request)
  expect(JSON.parse(choices[0].message.content)).toEqual({ name: 'read' })
})
