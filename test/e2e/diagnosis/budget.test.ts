import { readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import glob from 'fast-glob'
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest'
import { OPENCODE_2 } from '../../support/opencode.ts'
import { PI } from '../../support/pi.ts'
import { createSandbox } from '../../support/sandbox.ts'
import { postJson, startLlamaServer, startOllama } from '../../support/servers.ts'
import { addSkills, plainBed, work } from '../../support/work.ts'
import { machineFor } from './machine.ts'

let ollama: Awaited<ReturnType<typeof startOllama>>

beforeAll(async () => {
  ollama = await startOllama(4096)
})

afterAll(() => ollama?.stop())

async function promptTokens(url: string, request: object) {
  const once = {
    ...request,
    stream: false,
    stream_options: undefined,
    max_tokens: 1,
    max_completion_tokens: undefined,
  }
  return (await postJson(`${url}/chat/completions`, once)).usage.prompt_tokens
}

test.each([
  ['DSH', 'dsh', ['--profile', 'headless', '你好']],
  ['OpenCode', 'opencode', ['run', '你好']],
])(
  '%s: the logged request, then the saved one on Ollama and on llama-server',
  async (host, command, args) => {
    const box = machineFor(ollama.url, 'tiny')
    const budget = async (...words: string[]) =>
      JSON.parse((await box.cli(['budget', '--json', ...words])).stdout)
    addSkills(box, 6)
    box.write('AGENTS.md', '总是用中文回答。\n')
    box.write('../home/.config/toolcall-guard/config.jsonc', '\ufeff{ "saveRequests": true }\r\n')
    await box.run(command, args)

    const logged = await budget()
    expect(logged).toMatchObject({
      host,
      model: 'tiny',
      server: 'Ollama',
      window: 4096,
      outcome: 'fitted',
      fits: false,
    })
    expect(logged.parts.map(({ kind }) => kind)).toEqual(
      expect.arrayContaining(['system', 'instructions', 'tool', 'skill', 'message']),
    )
    const { stdout } = await box.cli(['budget'])
    expect(stdout).toMatch(/ tool bash\n.* raise tiny --use\n.*What would free most room/s)
    expect(
      stdout.split('\n').filter((line) => line.length > 80 && !line.includes(' raise ')),
    ).toEqual([])

    const file = glob
      .sync('*.json', {
        cwd: join(box.home, '.local/state/toolcall-guard/requests'),
        absolute: true,
      })
      .find((saved) => JSON.parse(readFileSync(saved, 'utf8')).tools?.length)
    const text = readFileSync(file, 'utf8')
    expect(statSync(file).mode & 0o777).toBe(0o600)
    expect(await budget(file, '--url', ollama.url)).toMatchObject({
      host,
      reductions: logged.reductions,
      fits: false,
      methodBefore: 'checked',
    })
    expect(await budget(file, '--url', ollama.url, '--window', '32768')).toMatchObject({
      fits: true,
      outcome: 'unchanged',
    })

    const piped = await box.cli(['budget', '-', '--url', ollama.url, '--fit', '--check'], {
      input: text,
    })
    const fitted = JSON.parse(piped.stdout)
    expect(piped.code).toBe(1)
    expect((await promptTokens(ollama.url, fitted)) + fitted.max_tokens).toBeLessThanOrEqual(4096)

    const llama = await startLlamaServer(16_384)
    onTestFinished(llama.stop)
    const before = await promptTokens(llama.url, JSON.parse(text))
    expect(await budget(file, '--url', llama.url)).toMatchObject({
      window: 16_384,
      before,
      methodBefore: 'exact',
      fits: true,
    })
  },
)

test.each([
  [PI, 'pi'],
  [OPENCODE_2, 'OpenCode'],
])(
  "a request of $name is known from a file, and another client's is measured too",
  async (host, name) => {
    const { chats, box } = await work(plainBed(), host, [], { plugin: false })
    const { request } = chats()[0]
    const budgetOf = async (sent) => {
      const file = box.write('request.json', JSON.stringify(sent))
      return JSON.parse((await box.cli(['budget', file, '--window', '2800', '--json'])).stdout)
    }
    const known = await budgetOf(request)
    expect(known).toMatchObject({ host: name, outcome: 'fitted' })
    expect(known.parts).toContainEqual(expect.objectContaining({ kind: 'instructions' }))
    const other = await budgetOf({ model: 'tiny', messages: request.messages.slice(-1) })
    expect([other.host, other.outcome]).toEqual([undefined, 'unchanged'])
  },
)

test('standard input past 64 MB is refused', async () => {
  const { code, stderr } = await createSandbox().cli(['budget', '-', '--window', '4096'], {
    input: ' '.repeat(65 * 2 ** 20),
  })
  expect([code, stderr]).toEqual([
    1,
    expect.stringContaining('Standard input is larger than 64 MB'),
  ])
})
