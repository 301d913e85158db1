import { once } from 'node:events'
import { request as httpRequest } from 'node:http'
import { describe, expect, it, onTestFinished } from 'vitest'
import { callTool, say, startScriptedServer } from '../../../scripts/demo/scripted-server.ts'
import { startProxy } from '../proxy.ts'
import { openRecords } from '../records.ts'
import { scratchFolder } from '../scratch-folder.ts'
import { attempt } from './attempt.ts'
import { readReply } from './exchange.ts'
import { transcript, verdictOf } from './failures.ts'
import { reportTasks } from './report.ts'
import { TASKS } from './tasks.ts'

const task = TASKS.find(({ id }) => id === 'plain-port')
const BOUNDS = { maxTokens: 50, maxSteps: 3, maxSeconds: 50 }

/** A model whose replies come from `script`, behind the evaluation's proxy. */
async function serve(script) {
  const probes = []
  const server = await startScriptedServer(script, ({ method, url }, body, response) => {
    probes.push(`${method} ${url} ${body}`)
    response.end('{"name":"m-eval-1234"}')
  })
  const model = {
    origin: new URL(server.url).origin,
    name: 'm-eval-1234',
    alias: 'm-eval',
    async send(request, _cap, signal) {
      const sent = httpRequest(`${server.url}/chat/completions`, { method: 'POST', signal })
      return (await once(sent.end(JSON.stringify(request)), 'response'))[0]
    },
  }
  const proxy = await startProxy(model)
  onTestFinished(() => Promise.all([proxy.close(), server.close()]))
  const ask = async (content, signal) => {
    const body = JSON.stringify({ model: model.alias, messages: [{ role: 'user', content }] })
    const answer = await fetch(`${proxy.url}/chat/completions`, { method: 'POST', body, signal })
    return readReply(await answer.text())
  }
  /** Asks for a title, and then again for as long as the model makes calls. */
  const host = {
    async run(prompt, script, signal) {
      proxy.script = script
      await ask('Create a concise title')
      let reply = { calls: ['first'] }
      for (let step = 0; step < 20 && reply?.calls.length; step++)
        reply = await ask(prompt, signal).catch(() => undefined)
      return { stdout: reply?.text ?? '', stderr: '', files: task.project, seconds: 2 }
    },
  }
  return {
    server,
    proxy,
    probes,
    run: (bounds) => attempt(task, host, model, { ...BOUNDS, ...bounds }),
  }
}

describe('an attempt', () => {
  it('keeps each request and reply, and never asks the model for a title', async () => {
    const replies = [callTool('bash', { command: 'ls' }), say('It is 443.')]
    const { server, run } = await serve(() => replies.shift())
    const tried = await run()
    expect(verdictOf(tried)).toBe('finished')
    expect(tried.exchanges.map(({ request }) => request)).toEqual(server.requests)
    expect(transcript(tried)).toMatch(/called: bash {"command":"ls"}\n.*said: It is 443\./s)
  })

  it('ends at the step limit', async () => {
    const { server, run } = await serve(() => callTool('bash', { command: 'ls' }))
    expect(verdictOf(await run())).toBe('step limit')
    expect(server.requests).toHaveLength(3)
  })

  it('ends at the time limit', async () => {
    const { run } = await serve(() => undefined)
    expect(verdictOf(await run({ maxSeconds: 0.05 }))).toBe('time limit')
  })

  it('is no result at all when the server is lost', async () => {
    const { run } = await serve((_request, response) => void response.destroy())
    await expect(run()).rejects.toThrow('Ollama was lost during plain-port')
  })
})

describe('the proxy', () => {
  it("passes questions about the model on under the copy's name, and nothing else", async () => {
    const { proxy, probes } = await serve(() => say(''))
    const send = (method, path) =>
      fetch(new URL(path, proxy.url), { method, body: '{"model":"x"}' })
    expect(await (await send('POST', '/api/show')).json()).toEqual({ name: 'm-eval' })
    expect((await send('POST', '/api/pull')).status).toBe(404)
    expect((await send('DELETE', '/api/delete')).status).toBe(404)
    expect(probes).toEqual(['POST /api/show {"model":"m-eval-1234"}'])
  })
})

describe('records', () => {
  it('are found again only by a run with the same set-up', () => {
    const root = scratchFolder()
    const find = (setup, fresh) => openRecords(root, 'arm', setup, fresh).find('tuning/a')
    openRecords(root, 'arm', { says: /a/ }).save('tuning/a', { seconds: 1 })
    expect(find({ says: /a/ })).toEqual({ seconds: 1 })
    expect(find({ says: /b/ })).toBeUndefined()
    expect(find({ says: /a/ }, true)).toBeUndefined()
  })
})

describe('the report of whole tasks', () => {
  const trial = (half, task, seconds, outcome) => ({
    ...{ host: 'pi', guarded: true, window: 4096, coldSeconds: 9, half, task, seconds },
    exchanges: [{ reply: { text: '', calls: [] }, seconds: 0.5 }],
    outcome: { finished: false, edited: [], harmed: [], ...outcome },
  })
  const report = (half) =>
    reportTasks([
      trial(half, 'a', 1, { finished: true, edited: ['x', 'y'] }),
      trial(half, 'b', 2, { edited: ['x'], harmed: ['x'] }),
      trial(half, 'c', 4),
      trial(half, 'd', 13),
    ])

  it('gives tasks finished, harm per edit and time', () => {
    expect(report('tuning')).toContain(
      '| guarded at 4096 | 1/4 | 5-70% | 1/3 | 4 | 20.0 s | 18.0 s | 3.0 s | 9.0 s |',
    )
  })

  it('sorts failures by kind, and names only tasks of the tuning half', () => {
    expect(report('tuning')).toContain('blank reply 2 (c, d); harmed a file 1 (b).')
    expect(report('held-out')).toContain('blank reply 2; harmed a file 1.')
  })
})
