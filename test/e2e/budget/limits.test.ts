import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest'
import { say, startScriptedServer } from '../../../scripts/demo/scripted-server.ts'
import { startBed } from '../../support/bed.ts'
import { DSH } from '../../support/dsh.ts'
import { HOSTS } from '../../support/hosts.ts'
import { OLD_OPENCODE } from '../../support/opencode.ts'
import { createSandbox } from '../../support/sandbox.ts'
import { forwardTo, postJson, startOllama } from '../../support/servers.ts'
import { openSession } from '../../support/sessions.ts'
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

describe.each([...HOSTS, OLD_OPENCODE])('$name on Ollama at 4,096', (host) => {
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
      /needs about [\d,\u2060]+ .* holds 4,096.*AGENTS\.md.*raise tiny --window 32768/,
    )
    const log = readFileSync(join(box.home, '.local/state/toolcall-guard/requests.jsonl'), 'utf8')
    expect(times(log, '"refused"')).toBe(1)
    expect(log).not.toMatch(/parcel|Bearer/)
  })

  test("fits a subagent's requests", async () => {
    const input = { description: 'Look around', prompt: TASK }
    const delegate =
      host === DSH
        ? call('subagent', { ...input, run_in_background: false })
        : call('task', { ...input, subagent_type: 'general' })
    const { seen, chats } = await work(bed, host, [delegate, ...codingSteps(4), answer('Seen.')])
    expect(chats().length).toBeGreaterThanOrEqual(7)
    expect(faultsIn(seen)).toEqual([])
  })

  test('says when a reply is cut at the limit', async () => {
    const { stderr } = await work(bed, host, [
      { reply: () => ({ ...say('Half a'), finish: 'length' }) },
    ])
    expect(stderr).toMatch(/the reply of tiny was cut at its limit of [\d,]+ tokens/)
  })
})

describe.each(HOSTS)('$name', (host) => {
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
  const { stdout, stderr } = await run(rare(4200))
  expect(stdout + stderr).toMatch(/nothing was sent.*holds 8,192/)
})

test("DSH's slash command gives the patch, the window and the last request", async () => {
  await bed.resize(4096)
  const { box, url, close, seen } = await stage(bed, DSH, [answer('Hello there.')])
  const session = await openSession(DSH, box, { url })
  onTestFinished(() => Promise.all([session.close(), close()]))
  await session.send(TASK, 'Hello there.')
  expect(await session.send('/toolcall-guard', 'Window of tiny')).toMatch(
    /Patch: .*patched .* Window of tiny: 4,096\. Last request: fitted from [\d,]+ to [\d,]+ tokens/,
  )
  expect(faultsIn(seen)).toEqual([])
  expect(seen.find(({ purpose }) => purpose === 'chat').tokens.length).toBeLessThanOrEqual(2200)
})
