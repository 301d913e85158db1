/** The findings that real Ollama cannot provoke, on stand-ins for other servers. */
import { describe, expect, test, vi } from 'vitest'
import { Unreachable } from '../../../plugin/servers/client.ts'
import { callTool, say } from '../../../scripts/demo/scripted-server.ts'
import { explained } from '../../../scripts/diagnosis/unreachable.ts'
import { json, mockLmStudio, mockSglang, mockVllm, startMock } from '../../servers/mocks.ts'
import { CONTROLS, desk, ESCAPES, provider } from './desk.ts'
import { examine, finding, healthy, saying, withOpenCode } from './findings.ts'

const repeating = () => callTool('read', { path: 'a.txt' })
const LIST = { 'GET /v1/models': () => ({ data: [{ id: 'qwen' }] }) }

describe('calls', () => {
  test('a healthy server passes, and its only model needs no name', async () => {
    const { run, progress } = desk()
    const routes = { 'GET /v1/models': () => ({ data: [{ id: 'qwen', max_model_len: 32_768 }] }) }
    const { code, output } = await run('doctor', '--url', (await startMock(healthy, routes)).url)
    expect([code, output]).toEqual([0, expect.stringMatching(/6 passed, 0 warned, 0 failed\.$/)])
    expect(progress()).toContain('Loading qwen...')
  })

  test.each([
    ['ids', repeating, saying('fail', /repeats the call ID call_0/, /run: .* setup$/)],
    ['ids', () => callTool('read', {}, ''), saying('fail', /leaves out call IDs/)],
    [
      'calls',
      () => say('<tool_call>{"name": "read"}</tool_call>'),
      saying('fail', /as text/, /--tool-call-parser/),
    ],
    ['calls', () => say('I cannot.'), saying('fail', /"I cannot\." and made no call/)],
    [
      'calls',
      () => ({ deltas: [{ reasoning: 'Hmm' }], finish: 'length' }),
      saying('warn', /used up 1024 tokens/),
    ],
    [
      'calls',
      (request) => (request.messages.length > 1 ? say('No.') : repeating()),
      saying('warn', /second test request/),
    ],
  ])('a fault in the %s is found: %#', async (check, reply, expected) => {
    const result = await examine(mockVllm({ window: 32_768, reply }))
    expect(finding(result, check)).toMatchObject(expected)
    expect(result.ok).toBe(expected.verdict !== 'fail')
  })

  test('vLLM without a tool parser is told its flags', async () => {
    expect(finding(await examine(mockVllm({ parsesTools: false })), 'calls')).toMatchObject(
      saying('fail', /status 400/, /--enable-auto-tool-choice/),
    )
  })

  test('an error inside a stream, and a page that is no reply, are failures', async () => {
    const answering = (text) => startMock((_request, response) => void response.end(text), LIST)
    expect(
      finding(await examine(answering('data: {"error":{"message":"out of memory"}}\n\n')), 'calls'),
    ).toMatchObject(saying('fail', /out of memory/))
    expect(finding(await examine(answering('<html>Sign in</html>')), 'calls')).toMatchObject(
      saying('fail', /Sign in/),
    )
  })

  test('repeated IDs pass only where they are repaired', async () => {
    const { url } = await mockVllm({ window: 32_768, reply: repeating })
    const { json, settings } = withOpenCode(url)
    expect(finding(await json('doctor'), 'ids')).toMatchObject(
      saying('pass', /which toolcall-guard repairs/),
    )
    settings({ repair: false })
    expect(finding(await json('doctor'), 'ids').verdict).toBe('fail')
  })
})

describe('reaching the server', () => {
  test.each([
    [401, 'server', saying('fail', /refuses the key/, /--api-key-env/)],
    [302, 'url', saying('fail', /redirects/)],
    [503, 'server', saying('fail', /not ready: "Loading model"/)],
  ])('status %i ends the checks', async (status, check, expected) => {
    const { findings } = await examine(
      startMock(healthy, {}, () => [status, { error: { message: 'Loading model' } }]),
    )
    expect(findings).toMatchObject([
      { check, ...expected },
      { check: 'calls', verdict: 'skip' },
      { check: 'window', verdict: 'skip' },
    ])
  })

  test.each(['', '/v1/chat/completions', '/v1/v1', '/api'])(
    'the path "%s" is corrected, though LM Studio answers 200',
    async (path) => {
      const { url } = await mockLmStudio({ reply: healthy })
      const result = await examine({ url: url.replace('/v1', path) }, 'qwen/qwen3-8b')
      expect(finding(result, 'url')).toMatchObject({
        verdict: 'fail',
        next: `Change it to ${url}.`,
      })
      expect(finding(result, 'window').message).toBe(
        'The window is 4,096 tokens; the model was trained on 32,768.',
      )
    },
  )

  test('a gateway with no list of models is still tried', async () => {
    const { findings } = await examine(startMock(healthy, {}))
    expect(findings.map(({ check, verdict }) => `${check} ${verdict}`)).toEqual([
      'url warn',
      'calls pass',
      'ids pass',
      'window warn',
      'first-request skip',
    ])
  })

  test('a server that never replies runs out of time', async () => {
    const { json, settings } = desk()
    settings({ loadTimeoutSeconds: 1 })
    const { url } = await startMock(() => undefined, LIST)
    expect(finding(await json('doctor', '--url', url), 'server')).toMatchObject(
      saying('fail', /no answer in time/, /loadTimeoutSeconds/),
    )
  })

  test("each host's key is tried, and none is printed", async () => {
    const guarded = (_body, { authorization }) =>
      authorization === 'Bearer right-key'
        ? LIST['GET /v1/models']()
        : [401, { error: authorization }]
    const { url } = await startMock(healthy, { 'GET /v1/models': guarded })
    const { run, write, openCode } = desk()
    write('.dsh/profiles/web/package.json', {})
    write('.dsh/settings.yaml', {
      'llm-pi-ai': {
        providers: {
          local: { baseURL: url, apiKeyEnv: 'GUARD_TEST_KEY', models: [{ id: 'qwen' }] },
        },
      },
    })
    vi.stubEnv('GUARD_TEST_KEY', 'right-key')
    openCode({ provider: { local: provider(url, { qwen: {} }, { apiKey: 'wrong-key' }) } })
    const { output } = await run('doctor')
    expect(output).toMatch(/FAIL {2}OpenCode: The server refuses the key.*made both test calls/s)
    expect(output).not.toMatch(/right-key|wrong-key/)
    vi.stubEnv('GUARD_TEST_KEY', 'broken\nkey')
    expect((await run('doctor', '--url', url, '--api-key-env', 'GUARD_TEST_KEY')).output).toMatch(
      /^(?!.*broken).*HTTP cannot carry/s,
    )
  })

  test.each([
    ['http://localhost:11434/v1', 'linux', 'ECONNREFUSED', /systemctl start ollama/],
    ['http://localhost:11434/v1', 'darwin', 'ECONNREFUSED', /open -a Ollama/],
    ['http://localhost:11434/v1', 'win32', 'ECONNREFUSED', /Start menu/],
    ['http://localhost:1234/v1', 'linux', 'ECONNREFUSED', /lms server start/],
    ['http://gpu.invalid:11434/v1', 'linux', 'ECONNREFUSED', /OLLAMA_HOST=0\.0\.0\.0/],
    ['http://gpu.invalid/v1', 'linux', 'ENOTFOUND', /IP address/],
    ['https://gpu.invalid/v1', 'linux', 'DEPTH_ZERO_SELF_SIGNED_CERT', /NODE_EXTRA_CA_CERTS/],
  ])('the next step for %s on %s after %s', (url, platform, code, remedy) => {
    expect(
      explained(new Unreachable('fetch failed', { cause: { cause: { code } } }), url, platform)
        .remedy,
    ).toMatch(remedy)
  })

  test('https to a plain server suggests http', async () => {
    const { url } = await mockVllm()
    expect(finding(await examine({ url: url.replace('http', 'https') }), 'server').next).toContain(
      'http://',
    )
  })
})

describe('names', () => {
  test('a name in another case fails where the server minds, and warns where it does not', async () => {
    expect(finding(await examine(mockVllm(), 'Qwen'), 'model')).toMatchObject(
      saying('fail', /only in case/, /^Use qwen\.$/),
    )
    expect(finding(await examine(mockSglang(), 'other'), 'model')).toMatchObject(
      saying('warn', /answers to other/),
    )
  })

  test('with several models and none named, they are listed', async () => {
    const result = await desk().json('doctor', '--url', (await mockVllm()).url)
    expect(finding(result, 'model').next).toContain('qwen, sql-lora')
  })

  test("a server's words cannot carry escapes", async () => {
    const chat = (_request, response) => json(response, 400, { error: ESCAPES })
    const { url } = await startMock(chat, {
      'GET /v1/models': () => ({ data: [{ id: `m${ESCAPES}` }] }),
    })
    const { run, progress } = desk()
    for (const form of [[], ['--json'], ['--model', 'other']]) {
      expect((await run('doctor', '--url', url, ...form)).output + progress()).not.toMatch(CONTROLS)
    }
  })
})
