import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest'
import { parse, stringify } from 'yaml'
import { startScriptedServer } from '../../../scripts/demo/scripted-server.ts'
import { STOCK_FIRST_REQUEST } from '../../../scripts/diagnosis/doctor/first-request.ts'
import { merged } from '../../../scripts/diagnosis/merge.ts'
import { stockDsh } from '../../support/dsh.ts'
import { openCodeFolder } from '../../support/opencode.ts'
import { createSandbox } from '../../support/sandbox.ts'
import { forwardTo, postJson, startOllama } from '../../support/servers.ts'
import { TRAINED_WINDOW } from '../../support/tiny-model.ts'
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

/** Does as the output says: merges its two indented blocks into the hosts' files. */
function select(box, output: string) {
  const [forDsh, forOpenCode] = output.match(/(?<=\n\n)(?: {4}.*\n)+/g)
  const merge = (file, snippet, write) =>
    writeFileSync(file, write(merged([parse(readFileSync(file, 'utf8')), parse(snippet)])))
  merge(join(box.dshHome, 'settings.yaml'), forDsh, stringify)
  merge(join(openCodeFolder(box), 'opencode.json'), forOpenCode, JSON.stringify)
}

test.each([
  ['DSH and OpenCode 1.19.5 with the plugin', {}, STOCK_FIRST_REQUEST.usual],
  [
    'stock DSH and OpenCode 1.2.27',
    { plugin: false, openCode: '1.2.27' },
    STOCK_FIRST_REQUEST.earlyOpenCode,
  ],
])(
  'after a raise from 4,096, %s send their first request whole',
  async (_hosts, options, openCodeSize) => {
    const { url, counted } = await startRecorder()
    const box = machineFor(
      url,
      'tiny',
      options.plugin === false ? { ...options, dsh: stockDsh() } : options,
    )
    const { code, stdout, stderr } = await box.cli(['raise', 'tiny', '--window', '32768'], {
      env: { OLLAMA_HOST: ollama.origin },
    })
    expect([code, stderr]).toEqual([0, expect.stringContaining('Loading tiny:ctx32768')])
    expect(stdout).toMatch(
      new RegExp(
        `${new URL(url).origin}.*Window: 32,768 tokens.*Memory: \\d+ MB, of which 0 MB on the GPU`,
        's',
      ),
    )
    select(box, stdout)

    await box.run('dsh', ['--profile', 'headless', 'Say hello.'])
    await box.run('opencode', ['run', 'Say hello.'])
    expect(counted).toHaveLength(2)
    const roomy = {
      model: 'roomy',
      from: 'tiny',
      parameters: { num_ctx: TRAINED_WINDOW },
      stream: false,
    }
    await postJson(`${ollama.origin}/api/create`, roomy)
    for (const [nth, { request, reported }] of counted.entries()) {
      const whole = await postJson(`${ollama.url}/chat/completions`, {
        ...request,
        model: 'roomy',
        stream: false,
      })
      expect(request.model).toBe('tiny:ctx32768')
      expect(reported).toBe(whole.usage.prompt_tokens)
      // A fitted request would be far smaller. This also keeps doctor's figures true.
      expect(
        Math.abs(reported / (nth ? openCodeSize : STOCK_FIRST_REQUEST.usual) - 1),
      ).toBeLessThan(0.1)
    }
  },
)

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
