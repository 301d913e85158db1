import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest'
import { startScriptedServer } from '../../../scripts/demo/scripted-server.ts'
import { hostNamed } from '../../../scripts/hosts/index.ts'
import { DSH_02 } from '../../support/dsh-install.ts'
import { OPENCODE_VERSIONS } from '../../support/opencode.ts'
import { PI } from '../../support/pi.ts'
import { createSandbox } from '../../support/sandbox.ts'
import { forwardTo, postJson, startOllama } from '../../support/servers.ts'
import { program } from '../../support/tools.ts'
import { machineFor } from './machine.ts'

let ollama: Awaited<ReturnType<typeof startOllama>>

beforeAll(async () => {
  ollama = await startOllama(4096)
})

afterAll(() => ollama?.stop())

const digests = async () => {
  const { models } = await (await fetch(`${ollama.origin}/api/tags`)).json()
  return Object.fromEntries(models.map(({ name, digest }) => [name, digest]))
}

const raise = (...args: string[]) =>
  createSandbox().cli(['raise', ...args], { env: { OLLAMA_HOST: ollama.origin } })

/** Passes all to Ollama, and keeps each request with tools beside the count that Ollama reports for it. */
async function startRecorder() {
  const counted = []
  const proxy = await startScriptedServer(async (request, response) => {
    const answer = await fetch(`${ollama.url}/chat/completions`, {
      method: 'POST',
      body: JSON.stringify(request),
    })
    const text = await answer.text()
    if (request.tools?.length)
      counted.push({ request, reported: Number(/"prompt_tokens":(\d+)/.exec(text)?.[1]) })
    response
      .writeHead(answer.status, { 'content-type': answer.headers.get('content-type') })
      .end(text)
  }, forwardTo(ollama.origin))
  onTestFinished(proxy.close)
  return { url: proxy.url, counted }
}

test('raise --use alone takes real hosts from 4,096 to a whole first request, and can be undone', async () => {
  const { url, counted } = await startRecorder()
  const box = machineFor(url, 'tiny')
  const runPi = PI.configure(box, { url })
  const startAll = async () => {
    counted.length = 0
    await box.run('dsh', ['--profile', 'headless', 'Say hello.'])
    await box.run('opencode', ['run', 'Say hello.'])
    await runPi('Say hello.')
    return counted.map(({ request }) => request.model)
  }
  const { code, stdout, stderr } = await box.cli(['raise', 'tiny', '--use'])
  expect([code, stderr]).toEqual([0, expect.stringContaining('Loading tiny:ctx32768')])
  expect(stdout).toMatch(/Window: 32,768 tokens.*Memory: \d+ MB, of which 0 MB on the GPU/s)
  expect(await startAll()).toEqual(Array(3).fill('tiny:ctx32768'))

  // A fitted request would be far smaller. This also keeps doctor's figures true.
  const versions = [DSH_02, OPENCODE_VERSIONS[0], undefined]
  for (const [nth, name] of ['dsh', 'opencode', 'pi'].entries()) {
    const expected = hostNamed(name).advice.stockFirstRequest(versions[nth])
    expect.soft(counted[nth].reported / expected, name).toBeCloseTo(1, 0.5)
  }

  expect((await box.cli(['raise', '--undo'])).code).toBe(0)
  expect(await startAll()).toEqual(Array(3).fill('tiny'))
})

test('the window is capped at the trained length, a second run changes nothing, and the printed command removes it', async () => {
  const before = await digests()
  const { stdout } = await raise('tiny', '--window', '1000000')
  expect(stdout).toMatch(/^Made tiny:ctx131072 .*131,072 tokens, capped/s)
  const after = await digests()
  expect((await raise('tiny', '--window', '1000000')).stdout).toMatch(
    /^tiny:ctx131072 was already made/,
  )
  expect(await digests()).toEqual(after)

  const [command, ...args] = stdout.trim().split('\n').at(-1).trim().split(' ')
  await createSandbox().run(program(command), args, { env: { OLLAMA_HOST: ollama.origin } })
  expect(await digests()).toEqual(before)
})

test("a user's model is never overwritten, whatever its case, and a missing one is not pulled", async () => {
  const own = {
    model: 'tiny:ctx8192',
    from: 'tiny',
    system: 'Mine.',
    parameters: { num_ctx: 8192 },
    stream: false,
  }
  await postJson(`${ollama.origin}/api/create`, own)
  const before = await digests()
  for (const name of [
    [],
    ['--name', 'TINY:CTX8192'],
    ['--name', 'tiny'],
    ['--name', 'library/tiny:latest'],
  ]) {
    expect(await raise('tiny', '--window', '8192', ...name)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('left as it is'),
    })
  }
  expect(await raise('absent', '--window', '8192')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('has no model named absent'),
  })
  expect(await digests()).toEqual(before)

  expect((await raise('tiny:ctx8192', '--window', '16384', '--name', 'mine')).code).toBe(0)
  expect(await postJson(`${ollama.origin}/api/show`, { model: 'mine' })).toMatchObject({
    system: 'Mine.',
    parameters: expect.stringContaining('16384'),
  })
})
