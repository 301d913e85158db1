/** A conversation of several turns in an OpenCode 2 server, as its TUI holds one. */
import { OPENCODE_2, openCodeBinary } from './opencode.ts'
import { freePort, waitFor } from './sandbox.ts'

const PASSWORD = 'test'

export async function openCode2Session(box) {
  const port = await freePort()
  const server = box.start(openCodeBinary(OPENCODE_2.version), ['serve', '--port', String(port)], {
    env: { OPENCODE_PASSWORD: PASSWORD },
  })
  const ask = async (path: string, body?: object) => {
    const response = await fetch(`http://127.0.0.1:${port}/api${path}`, {
      method: body ? 'POST' : 'GET',
      headers: {
        'content-type': 'application/json',
        authorization: `Basic ${btoa(`opencode:${PASSWORD}`)}`,
      },
      body: body && JSON.stringify(body),
      signal: AbortSignal.timeout(200_000),
    })
    if (!response.ok) throw new Error(`${path}: ${response.status} ${await response.text()}`)
    return response.text()
  }
  const create = async (more = {}) =>
    JSON.parse(await ask('/session', { location: { directory: box.work }, ...more })).data.id
  const prompt = (session: string, text: string) =>
    ask(`/session/${session}/prompt`, { text, agents: [] })
  const idle = (session: string) => ask(`/experimental/session/${session}/wait`, {})

  await waitFor('OpenCode', () => ask('/session/active'))
  const id = await create()
  const messages = (limit: number) => ask(`/session/${id}/message?order=desc&limit=${limit}`)
  /** With the notices that wait for the next turn, which the TUI shows at once. */
  const shown = async (limit = 200) => (await messages(limit)) + (await ask(`/session/${id}/inbox`))
  return {
    ask,
    id,
    shown,
    idle: () => idle(id),
    async send(text: string, reply: string) {
      await idle(id)
      await prompt(id, text)
      await waitFor(reply, async () => (await shown(6)).includes(reply), 400_000)
      return shown()
    },
    async compact() {
      await ask(`/session/${id}/compact`, {})
      await idle(id)
    },
    command: (name: string) => ask(`/session/${id}/command`, { name, text: '' }),
    /** Takes one turn in a new session, and waits for its end. */
    async sendInAnother(text: string, model: string) {
      const other = await create({ model: { providerID: 'ollama', id: model } })
      await prompt(other, text)
      await idle(other)
    },
    abort: () => ask(`/session/${id}/interrupt`, {}),
    close: server.stop,
  }
}
