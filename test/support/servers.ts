/** Starts real Ollama and llama-server on loopback. */
import { createSandbox, freePort, waitFor } from './sandbox.ts'
import { tinyModel } from './tiny-model.ts'
import { program } from './tools.ts'

export async function postJson(url: string, body: object) {
  const response = await fetch(url, { method: 'POST', body: JSON.stringify(body) })
  if (!response.ok) throw new Error(`${url}: ${response.status} ${await response.text()}`)
  return response.json()
}

/** `models` maps each name to its Modelfile. */
export async function startOllama(window: number, models = { tiny: tinyModel('text').modelfile }) {
  const box = createSandbox()
  const host = `127.0.0.1:${await freePort()}`
  const origin = `http://${host}`
  Object.assign(box.env, { OLLAMA_HOST: host, OLLAMA_NO_CLOUD: '1', OLLAMA_FLASH_ATTENTION: '0' })
  let server: ReturnType<typeof box.start>
  const serve = async (length: number) => {
    await server?.stop()
    server = box.start(program('ollama'), ['serve'], {
      env: { OLLAMA_CONTEXT_LENGTH: String(length) },
    })
    await waitFor('Ollama', async () => (await fetch(`${origin}/api/version`)).ok)
  }
  await serve(window)
  for (const [name, modelfile] of Object.entries(models)) {
    const { code, stderr } = await box.run(program('ollama'), ['create', name, '-f', modelfile])
    if (code !== 0) throw new Error(`ollama create failed: ${stderr}`)
  }
  return {
    origin,
    url: `${origin}/v1`,
    restart: serve,
    log: () => server.output.stderr,
    stop: () => server.stop(),
  }
}

export async function startLlamaServer(window: number, gguf = tinyModel('text').gguf) {
  const port = String(await freePort())
  const origin = `http://127.0.0.1:${port}`
  const args = [
    '-m',
    gguf,
    '-c',
    String(window),
    '-np',
    '1',
    '-t',
    '1',
    '--jinja',
    '--alias',
    'tiny',
  ]
  const server = createSandbox().start(program('llama-server'), [
    ...args,
    '--host',
    '127.0.0.1',
    '--port',
    port,
  ])
  await waitFor('llama-server', async () => (await fetch(`${origin}/health`)).ok)
  return { origin, url: `${origin}/v1`, stop: server.stop }
}

/** A scripted server's fallback that passes everything but chat completions to a real server. */
export function forwardTo(origin: string) {
  return async (incoming, body, response) => {
    const { method, url } = incoming
    const answer = await fetch(origin + url, { method, body: body || undefined })
    response.writeHead(answer.status, {
      'content-type': answer.headers.get('content-type') ?? 'text/plain',
    })
    response.end(await answer.text())
  }
}

export function installServers() {
  for (const name of ['ollama', 'llama-server'] as const) program(name)
  tinyModel('text')
  tinyModel('call')
}
