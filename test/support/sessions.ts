/** Conversations of several turns: in DSH's web UI, in an OpenCode server as its TUI uses it, and in pi's RPC mode. */

import { DSH, patchableDsh } from './dsh.ts'
import { openDshWeb } from './dsh-web.ts'
import { NO_INSTALLS, OPENCODE_2, openCodeBinary } from './opencode.ts'
import { openCode2Session } from './opencode-session.ts'
import { PI } from './pi.ts'
import { piSession } from './pi-session.ts'
import { freePort, waitFor } from './sandbox.ts'

async function dshSession(box) {
  const web = await openDshWeb(box, patchableDsh())
  await web.startConversation().catch((error) => web.close().then(() => Promise.reject(error)))
  return {
    ...web,
    compact: () => web.send('/compact', /Compacted/i),
    abort: () => web.page.getByRole('button', { name: /^Stop/ }).click(),
  }
}

async function openCodeSession(box, version: string) {
  const port = await freePort()
  const server = box.start(openCodeBinary(version), ['serve', '--port', String(port)], {
    env: NO_INSTALLS,
  })
  const ask = async (path: string, body?: object) => {
    const response = await fetch(`http://127.0.0.1:${port}${path}`, {
      method: body ? 'POST' : 'GET',
      headers: { 'content-type': 'application/json' },
      body: body && JSON.stringify(body),
      signal: AbortSignal.timeout(200_000),
    })
    if (!response.ok) throw new Error(`${path}: ${response.status} ${await response.text()}`)
    return response.text()
  }
  // A request that comes before this line is never answered.
  await waitFor('OpenCode', () => server.output.stdout.includes('listening'))
  const { id } = JSON.parse(await ask('/session', {}))
  const messages = () => ask(`/session/${id}/message`)
  return {
    async send(text: string, reply: string) {
      await waitFor(
        'the session to fall idle',
        async () => !(await ask('/session/status')).includes(id),
      )
      await ask(`/session/${id}/prompt_async`, { parts: [{ type: 'text', text }] })
      await waitFor(
        reply,
        async () => (await ask(`/session/${id}/message?limit=3`)).includes(reply),
        400_000,
      )
      return messages()
    },
    compact: () => ask(`/session/${id}/summarize`, { providerID: 'ollama', modelID: 'tiny' }),
    /** Takes one turn in a new session, and waits for its end. */
    async sendInAnother(text: string, modelID: string) {
      const other = JSON.parse(await ask('/session', {}))
      await ask(`/session/${other.id}/message`, {
        model: { providerID: 'ollama', modelID },
        parts: [{ type: 'text', text }],
      })
    },
    abort: () => ask(`/session/${id}/abort`, {}),
    ask,
    id,
    close: server.stop,
  }
}

/** `send` waits until the host shows `reply`, and returns all that it shows. `close` returns the host's output. */
export function openSession(host, box, settings) {
  host.configure(box, settings)
  if (host === OPENCODE_2) return openCode2Session(box)
  if (host === PI) return piSession(box)
  return host === DSH ? dshSession(box) : openCodeSession(box, host.version)
}
