/** Starts real Ollama, llama-server and LiteLLM on loopback. */
import { execFileSync } from 'node:child_process'
import { join } from 'node:path'
import { createSandbox, freePort, waitFor } from './sandbox.ts'
import { tinyModel } from './tiny-model.ts'
import { cached, program } from './tools.ts'

export async function postJson(url: string, body: object) {
  const response = await fetch(url, { method: 'POST', body: JSON.stringify(body) })
  if (!response.ok) throw new Error(`${url}: ${response.status} ${await response.text()}`)
  return response.json()
}

/** `models` maps each name to its Modelfile. */
export async function startOllama(
  window: number,
  models = { tiny: tinyModel('text').modelfile },
  env = {},
) {
  const box = createSandbox()
  const host = `127.0.0.1:${await freePort()}`
  const origin = `http://${host}`
  Object.assign(box.env, { OLLAMA_HOST: host, OLLAMA_NO_CLOUD: '1', OLLAMA_FLASH_ATTENTION: '0' })
  let server: ReturnType<typeof box.start>
  const serve = async (length: number) => {
    await server?.stop()
    server = box.start(program('ollama'), ['serve'], {
      env: { OLLAMA_CONTEXT_LENGTH: String(length), ...env },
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

/** With no `slots`, it has its default ones, which share the window. */
export async function startLlamaServer(
  window: number,
  gguf = tinyModel('text').gguf,
  slots = ['-np', '1'],
) {
  const port = String(await freePort())
  const origin = `http://127.0.0.1:${port}`
  const args = ['-m', gguf, '-c', String(window), ...slots, '-t', '1', '--jinja', '--alias', 'tiny']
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

const LITELLM = 'litellm[proxy]==1.108.36'

/** Each of these is otherwise fetched at start-up. */
const LITELLM_LISTS = [
  'MODEL_COST_MAP',
  'ANTHROPIC_BETA_HEADERS',
  'AUTOROUTER_PRESETS',
  'BLOG_POSTS',
  'POLICY_TEMPLATES',
]

function liteLlm() {
  const folder = cached('python/litellm', (target) => {
    execFileSync('python3', ['-m', 'venv', target])
    execFileSync(join(target, 'bin/pip'), ['install', '-q', '--no-compile', LITELLM], {
      stdio: 'pipe',
    })
  })
  return join(folder, 'bin/litellm')
}

/** `models` maps each name to its `litellm_params`. */
export async function startLiteLlm(models: Record<string, object>) {
  const box = createSandbox()
  const port = String(await freePort())
  const origin = `http://127.0.0.1:${port}`
  const key = 'sk-only-for-this-test'
  const config = {
    model_list: Object.entries(models).map(([model_name, litellm_params]) => ({
      model_name,
      litellm_params,
      model_info: { supports_function_calling: true },
    })),
    general_settings: { master_key: key },
    litellm_settings: { telemetry: false, drop_params: true },
  }
  const args = [
    '--config',
    box.write('config.yaml', JSON.stringify(config)),
    '--telemetry',
    'False',
  ]
  const server = box.start(liteLlm(), [...args, '--host', '127.0.0.1', '--port', port], {
    env: Object.fromEntries(LITELLM_LISTS.map((list) => [`LITELLM_LOCAL_${list}`, 'True'])),
  })
  await waitFor('LiteLLM', async () => (await fetch(`${origin}/health/liveliness`)).ok, 300_000)
  return { origin, url: `${origin}/v1`, key, stop: server.stop }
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
  liteLlm()
}
