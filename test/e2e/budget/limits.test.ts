import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest'
import { say, startScriptedServer } from '../../../scripts/demo/scripted-server.ts'
import { startBed } from '../../support/bed.ts'
import { DSH } from '../../support/dsh.ts'
import { HOSTS } from '../../support/hosts.ts'
import { OPENCODE, OPENCODE_2 } from '../../support/opencode.ts'
import { PI } from '../../support/pi.ts'
import { createSandbox } from '../../support/sandbox.ts'
import { forwardTo, postJson, startOllama } from '../../support/servers.ts'
import { tinyModel } from '../../support/tiny-model.ts'
import {
  answer,
  call,
  codingSteps,
  faultsIn,
  RULE,
  sourceLines,
  stage,
  TASK,
  work,
} from '../../support/work.ts'

let bed: Awaited<ReturnType<typeof startBed>>
beforeAll(async () => {
  bed = await startBed(4096)
})
afterAll(() => bed.stop())

const times = (text, pattern) => text.split(pattern).length - 1

describe.each(HOSTS)('$name on Ollama at 4,096', (host) => {
  test('gets a real reply to a request that Ollama read whole', async () => {
    const passOn = async (request) => {
      const { usage, choices } = await postJson(`${bed.url}/chat/completions`, {
        ...request,
        stream: false,
      })
      return { read: usage.prompt_tokens, text: choices[0].message.content }
    }
    const [{ request, tokens }] = (await work(bed, host, [])).chats()
    expect(await passOn(request)).toEqual({ read: expect.closeTo(tokens.length, -1), text: 'ok' })
    const { stdout, stderr } = await host.configure(createSandbox(), { url: bed.url })(TASK)
    expect(stdout).toContain('ok')
    expect(stderr).not.toContain('truncated')
  })

  test('sends nothing when the instructions cannot fit, and says why once', async () => {
    const { box, url, seen, close } = await stage(bed, host, [])
    box.write('AGENTS.md', sourceLines(1, 300).join('\n'))
    const { stdout, stderr } = await host.configure(box, { url })(TASK).finally(close)
    expect(seen.map(({ purpose }) => purpose).filter((purpose) => purpose !== 'title')).toEqual([])
    expect(stdout + stderr).toMatch(
      /needs about [\d,\u2060]+ .* holds 4,096.*AGENTS\.md.*raise tiny --/,
    )
    const log = readFileSync(join(box.home, '.local/state/toolcall-guard/requests.jsonl'), 'utf8')
    expect(times(log, '"refused"')).toBe(1)
    expect(log).not.toMatch(/parcel|Bearer/)
  })
})

test.each([
  [OPENCODE_2, 'subagent', { agent: 'general' }],
  [OPENCODE, 'task', { subagent_type: 'general' }],
])("$name loads a deferred tool, and fits its subagent's requests", async (host, name, more) => {
  const delegate = call(name, { description: 'Look around', prompt: TASK, ...more })
  const steps = [call('more_tools', { name }), delegate, ...codingSteps(2), answer('Seen.')]
  const { seen, chats } = await work(bed, host, steps)
  expect(chats()).toHaveLength(6)
  expect(chats()[1].request.tools.map((tool) => tool.function.name)).toContain(name)
  expect(chats().at(-1).prompt).toContain('Seen.')
  expect(faultsIn(seen)).toEqual([])
})

test('a padded table that fits goes whole, though it is estimated at twice the window', async () => {
  const table = Array.from({ length: 150 }, (_, n) => `${`row${n}`.padEnd(250)}|`).join('\n')
  const { seen, chats } = await work(bed, PI, [], { task: `${TASK}\n${table}` })
  expect(chats()[0].prompt).toContain(table)
  expect(faultsIn(seen)).toEqual([])
})

test('a reply that is cut at its limit gets more room, and then the user is told', async () => {
  const cut = { reply: () => ({ deltas: [{ reasoning: 'Half a' }], finish: 'length' }) }
  const { stdout, stderr, chats } = await work(bed, PI, [...codingSteps(2), cut, cut, cut])
  const [first, second] = chats().slice(2)
  expect(second.request.max_tokens).toBeGreaterThan(first.request.max_tokens * 1.5)
  expect(second.tokens.length + second.request.max_tokens).toBeLessThanOrEqual(4096)
  expect(stdout + stderr).toMatch(/cut at its limit/)
})

describe.each([DSH, OPENCODE_2])('$name', (host) => {
  test('follows a server that restarts with a smaller window', async () => {
    await bed.resize(32_768)
    const steps = codingSteps(9)
    steps[5].meanwhile = () => bed.resize(4096)
    const { seen, chats } = await work(bed, host, steps)
    expect(chats().map(({ window }) => window)).toEqual([
      ...Array(6).fill(32_768),
      ...Array(4).fill(4096),
    ])
    expect(faultsIn(seen)).toEqual([])
  })

  test("learns the window from an unknown server's overflow error, and retries once", async () => {
    const message =
      "This model's maximum context length is 4096 tokens. However, your request is longer."
    const server = await startScriptedServer((request, response) => {
      if (JSON.stringify(request).length < 14_000) return say('It fits now.')
      response.writeHead(400).end(JSON.stringify({ error: { message } }))
    })
    const box = createSandbox()
    box.write('AGENTS.md', RULE)
    const { stdout } = await host.configure(box, { url: server.url })(TASK).finally(server.close)
    expect(stdout).toContain('It fits now.')
    const sent = server.requests.filter(({ tools }) => tools?.length)
    expect(sent).toHaveLength(2)
    expect(JSON.stringify(sent[1])).toContain(RULE)
  })
})

test("DSH is not truncated when Ollama lowers a window to the model's trained length", async () => {
  const { gguf, modelfile } = tinyModel('text')
  // The value follows its key and a four-byte type.
  const weights = readFileSync(gguf)
  const key = 'qwen3.context_length'
  weights.writeUInt32LE(8192, weights.indexOf(key) + key.length + 4)
  const box = createSandbox()
  box.write('tiny.gguf', weights)
  const ollama = await startOllama(32_768, {
    tiny: box.write('Modelfile', readFileSync(modelfile)),
  })
  const server = await startScriptedServer(() => say('Finished.'), forwardTo(ollama.origin))
  onTestFinished(() => Promise.all([ollama.stop(), server.close()]))

  // Rare characters take about twice the estimate, so only the server can tell that they do not fit.
  const rare = (count) =>
    String.fromCodePoint(...Array.from({ length: count }, (_, n) => 0x8800 + ((n * 37) % 3000)))
  const run = DSH.configure(createSandbox(), { url: server.url })
  expect((await run(rare(1000))).stdout).toContain('Finished.')
  await run(rare(4200))
  expect(JSON.stringify(server.requests.findLast(({ tools }) => tools?.length))).toContain(
    'Cut to fit',
  )
})
