import { expect, onTestFinished, test } from 'vitest'
import { conversation, guarding, lines } from '../../servers/guarded.ts'
import { startLlamaServer } from '../../support/servers.ts'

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
  expect((await Promise.all(pair('stock').map(post))).join()).toContain(
    'Context size has been exceeded',
  )

  let sent = 0
  const next = (url, init) => {
    if (url.endsWith('/chat/completions')) sent++
    return fetch(url, init)
  }
  const { send, said } = guarding(server.url, { next })
  const round = async (name: string) => {
    sent = 0
    const replies = await Promise.all(pair(name).map((request) => send(request)))
    expect(replies.map(({ status, words }) => [status, words])).toEqual([
      [200, 'ok'],
      [200, 'ok'],
    ])
  }
  await round('first')
  expect(said).toContainEqual(expect.stringContaining('share one window'))
  await round('second')
  expect(sent).toBe(2)
})
