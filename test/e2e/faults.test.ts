import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { describe, expect, onTestFinished, test } from 'vitest'
import { callTool, say, startScriptedServer } from '../../scripts/demo/scripted-server.ts'
import { tokenize } from '../support/bed.ts'
import { configureDsh, DSH } from '../support/dsh.ts'
import { HOSTS } from '../support/hosts.ts'
import { OPENCODE } from '../support/opencode.ts'
import { PI } from '../support/pi.ts'
import { createSandbox, freePort, waitFor } from '../support/sandbox.ts'
import { openSession } from '../support/sessions.ts'
import { playResponses } from '../support/wire-cases.ts'
import { sourceLines } from '../support/work.ts'

const SETTINGS = '../home/.config/toolcall-guard/config.jsonc'
const tellWindow = (incoming, _body, response) =>
  response.end(
    incoming.url.includes('/props') ? '{"default_generation_settings":{"n_ctx":8192}}' : '{}',
  )

async function serve(script = () => say('Finished.'), probe = tellWindow) {
  const server = await startScriptedServer(
    (request, ...rest) => (request.tools ? script(request, ...rest) : say('Title')),
    probe,
  )
  onTestFinished(server.close)
  return {
    ...server,
    box: createSandbox(),
    chats: () => server.requests.filter(({ tools }) => tools),
  }
}

const eventOf = (delta) => `data: ${JSON.stringify({ choices: [{ index: 0, delta }] })}\n\n`

describe.each(HOSTS)('$name', (host) => {
  const run = async ({ box, url }, options?) => {
    const { stdout, stderr, code } = await host.configure(box, { url })('Work.', options)
    return { code, output: stdout + stderr }
  }

  // OpenCode goes on trying for over a minute.
  test.runIf(host === DSH || host === PI)(
    "reports a server that is down in the host's own words",
    async () => {
      const { output, code } = await run({
        box: createSandbox(),
        url: `http://127.0.0.1:${await freePort()}/v1`,
      })
      expect(code).not.toBeNull()
      expect(output).toMatch(/connect/i)
      expect(output).not.toMatch(/toolcall-guard: (?!(already )?patched)/)
    },
  )

  test.each(
    [
      ['HTML', (response) => response.end('<html>Sign in</html>')],
      ['401', (response) => response.writeHead(401).end()],
      ['nonsense', (response) => response.end('{"models":{},"data":[null,3]}')],
      ['no answer', () => {}],
    ].slice(host === DSH ? 0 : -1),
  )('goes on when probes get %s', async (_what, answer) => {
    const server = await serve(undefined, (_incoming, _body, response) => answer(response))
    server.box.write(SETTINGS, '{ "loadTimeoutSeconds": 1 }')
    expect((await run(server)).output).toContain('Finished.')
    expect(JSON.stringify(server.chats())).not.toContain('more_tools')
  })

  test('waits for a slow server, and fits', async () => {
    const server = await serve(undefined, (...probe) =>
      sleep(1500).then(() => tellWindow(...probe)),
    )
    expect((await run(server)).output).toContain('Finished.')
    expect(server.chats()[0].max_tokens).toBeLessThan(8192)
  })

  test.each(['end', 'destroy'])(
    'runs no call from a stream that meets its %s halfway',
    async (how) => {
      const server = await serve((_request, response) => {
        if (server.chats().length > 1) return say('Finished.')
        const [{ tool_calls }] = callTool('write', {
          ...host.pathArgument(server.box, 'kept.txt'),
          content: 'new text',
        }).deltas
        tool_calls[0].function.arguments = tool_calls[0].function.arguments.slice(0, -6)
        response
          .writeHead(200, { 'content-type': 'text/event-stream' })
          .write(eventOf({ tool_calls }), () => response[how]())
      })
      const file = server.box.write('kept.txt', 'old text')
      const { output, code } = await run(server)
      expect(code).not.toBeNull()
      expect(output).toMatch(/cut short|Finished\.|closed|reset/i)
      expect(readFileSync(file, 'utf8')).toBe('old text')
      expect(server.chats().length).toBeLessThanOrEqual(2)
    },
  )

  test('ends the turn when a reply never gets a finish reason', async () => {
    const server = await serve(() => ({ ...say('Finished.'), finish: null }))
    expect((await run(server)).output).toContain('Finished.')
    expect(server.chats()).toHaveLength(1)
  })

  test('sends nothing to where a probe is redirected', async () => {
    const reached = []
    const elsewhere = await serve(undefined, (incoming, _body, response) =>
      response.end(String(reached.push(incoming.url))),
    )
    const redirected = []
    const server = await serve(undefined, (incoming, _body, response) => {
      redirected.push(incoming.url)
      response.writeHead(307, { location: new URL(incoming.url, elsewhere.url).href }).end()
    })
    expect((await run(server)).output).toContain('Finished.')
    const guarded = new Set(reached.splice(0))
    // OpenCode 2 asks an Ollama for its models by itself, and follows redirects.
    await host.configure(createSandbox(), { url: server.url, plugin: false })('Work.')
    expect([redirected.length > 0, [...guarded].filter((url) => !reached.includes(url))]).toEqual([
      true,
      [],
    ])
  })

  test('goes on when the log cannot be written', async () => {
    const server = await serve()
    server.box.write('../home/.local/state/toolcall-guard', '')
    const { output } = await run(server)
    expect(output).toContain('Finished.')
    expect(output.match(/log cannot be written/g)).toHaveLength(1)
  })

  test('lets the user abort during a probe, and go on', async () => {
    let hung: { closed: boolean } | undefined
    const server = await serve(undefined, (...probe) => {
      if (hung?.closed) return tellWindow(...probe)
      hung ??= probe[2]
    })
    const session = await openSession(host, server.box, { url: server.url })
    onTestFinished(session.close)
    await (host === PI
      ? session.ask('prompt', { message: 'First.' })
      : session.send('First.', 'First.'))
    await waitFor('a probe', () => hung)
    await session.abort()
    await waitFor('the probe to be dropped', () => hung.closed)
    expect(server.chats()).toEqual([])
    await session.send('Second.', 'Finished.')
    expect(server.chats()[0].max_tokens).toBeLessThan(8192)
  })
})

test('OpenCode fits conversations that run at once on models with different windows', async () => {
  const windows = { tiny: 4096, wide: 16_384 }
  const steps = { tiny: 0, wide: 0 }
  const server = await serve(
    ({ model }) =>
      steps[model]++ < 4 ? callTool('read', { filePath: `${model}.ts` }) : say(`${model} is done.`),
    (incoming, _body, response) => {
      const n_ctx = incoming.url.includes('wide') ? windows.wide : windows.tiny
      response.end(
        JSON.stringify(
          incoming.url.includes('/props') ? { default_generation_settings: { n_ctx } } : {},
        ),
      )
    },
  )
  const models = Object.keys(windows)
  for (const model of models)
    server.box.write(`${model}.ts`, `// only for ${model}\n${sourceLines(1, 900).join('\n')}`)
  server.box.write(
    'opencode.json',
    JSON.stringify({ provider: { ollama: { models: { wide: {} } } } }),
  )
  const session = await openSession(OPENCODE, server.box, { url: server.url })
  onTestFinished(session.close)
  await Promise.all(models.map((model) => session.sendInAnother('Work.', model)))

  expect(server.chats()).toHaveLength(10)
  for (const { model, messages, tools, max_tokens } of server.chats()) {
    const text = JSON.stringify([tools, messages])
    expect(tokenize(text).length + max_tokens).toBeLessThanOrEqual(windows[model])
    if (messages.length > 2)
      expect(new Set(text.match(/(?<=only for )\w+/g))).toEqual(new Set([model]))
  }
})

test('DSH reloads the plugin with new options, and repairs once', async () => {
  const call = callTool('glob', { pattern: '*' })
  const server = await serve(playResponses([call, say('One done.'), call, say('Two done.')]))
  const session = await openSession(DSH, server.box, { url: server.url })
  onTestFinished(session.close)
  await session.send('First.', 'One done.')
  configureDsh(server.box, { url: server.url, plugin: { window: 4096 } })
  await waitFor(
    'the reload',
    () => session.output.stderr.match(/toolcall-guard: (already )?patched/g).length > 1,
  )
  await session.send('Second.', 'Two done.')
  const { messages, max_tokens } = server.chats().at(-1)
  expect(max_tokens).toBeLessThan(2500)
  expect(messages.flatMap((message) => message.tool_call_id ?? [])).toEqual([
    'call_0',
    expect.stringMatching(/^call_/),
  ])
  const log = readFileSync(
    join(server.box.home, '.local/state/toolcall-guard/requests.jsonl'),
    'utf8',
  )
  expect(log.trim().split('\n')).toHaveLength(server.requests.length)
  expect(await session.send('/toolcall-guard', 'tiny:')).toContain('4,096')
})
