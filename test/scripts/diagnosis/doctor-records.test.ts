/** What `doctor` and `status` make of the hosts' settings and conversations and of the plugin's records. */
import { utimesSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { appendToLog } from '../../../plugin/guard/log.ts'
import { mockVllm } from '../../servers/mocks.ts'
import { desk, provider } from './desk.ts'
import { finding, healthy, saying } from './findings.ts'

const minutesAgo = (minutes: number) => new Date(Date.now() - minutes * 60_000)

/** pi 1.12.0, where the plugin was registered an hour ago. */
async function withPi() {
  const { url } = await mockVllm({ window: 32_768, reply: healthy })
  const scratch = desk()
  const local = {
    baseUrl: url,
    api: 'openai-completions',
    apiKey: 'none',
    models: [{ id: 'qwen' }],
  }
  scratch.installHost('pi', '1.12.0')
  const files = [
    scratch.write('.pi/agent/models.json', { providers: { local } }),
    scratch.write('.pi/agent/settings.json', { packages: ['npm:toolcall-guard'] }),
  ]
  for (const file of files) utimesSync(file, minutesAgo(60), minutesAgo(60))
  return {
    ...scratch,
    record: (activity) =>
      scratch.write('.local/state/toolcall-guard/hosts/pi.json', {
        host: 'pi',
        version: '1.12.0',
        loadedAt: minutesAgo(30),
        ...activity,
      }),
    reply(minutes, fields = {}) {
      const message = {
        role: 'assistant',
        provider: 'local',
        stopReason: 'stop',
        timestamp: +minutesAgo(minutes),
        ...fields,
      }
      scratch.write('.pi/agent/sessions/--work--/a.jsonl', `${JSON.stringify({ message })}\n{"torn`)
    },
  }
}

describe('activity', () => {
  const UNTRIED = saying('skip', /untried/)
  test.each([
    ['no run', undefined, undefined, UNTRIED],
    ['a start with no request', {}, undefined, UNTRIED],
    ['a request before set-up', undefined, [90], UNTRIED],
    ['a request to the cloud', {}, [10, { provider: 'anthropic' }], UNTRIED],
    ['a request that was never sent', {}, [10, { stopReason: 'aborted' }], UNTRIED],
    ['a guarded request', { guardedAt: minutesAgo(5) }, [10], saying('pass', /last guarded/)],
    ['a request with no load', undefined, [10], saying('fail', /did not load/, /setup --host pi$/)],
    ['a request that went unseen', {}, [10], saying('fail', /did not see/)],
    [
      'an upgrade that turned it off',
      { version: '1.11.0', guardedAt: minutesAgo(20) },
      [10],
      saying('fail', /did not load/),
    ],
  ])('%s', async (_case, activity, request, expected) => {
    const { json, record, reply } = await withPi()
    if (activity) record(activity)
    if (request) reply(...request)
    expect(finding(await json('doctor'), 'activity')).toMatchObject(expected)
  })

  test.each([
    [0.9, 'pass'],
    [0.2, 'warn'],
  ])('a prompt of which %d is recognised', async (promptShare, verdict) => {
    const { json, record, run } = await withPi()
    record({ recognition: { promptShare, knownTools: 3, tools: 4 } })
    const figures = `${promptShare * 100}% of pi's prompt and 3 of its 4 tools`
    expect(finding(await json('doctor'), 'recognition')).toMatchObject(saying(verdict, figures))
    expect((await run('setup')).output).toContain(figures)
  })

  test('conversations that cannot be read are a warning, or skipped once the plugin has loaded', async () => {
    const { url } = await mockVllm({ window: 32_768, reply: healthy })
    const { json, openCode, write } = desk()
    const config = openCode({ plugin: ['toolcall-guard'], provider: { local: provider(url) } })
    utimesSync(config, minutesAgo(60), minutesAgo(60))
    write('.local/share/opencode/opencode.db', 'not a database')
    expect(finding(await json('doctor'), 'activity')).toMatchObject(
      saying('warn', /has not loaded/),
    )
    write('.local/state/toolcall-guard/hosts/a.json', { host: 'OpenCode', loadedAt: minutesAgo(5) })
    expect(finding(await json('doctor'), 'activity')).toMatchObject(saying('skip', /not checked/))
  })

  test('an unguarded request fails until a guarded one follows', async () => {
    const { json, record } = await withPi()
    const unguarded = { at: minutesAgo(10), path: '/api/chat' }
    record({ unguarded })
    expect(finding(await json('doctor'), 'route')).toMatchObject(
      saying('fail', /\/api\/chat/, /openai-completions/),
    )
    record({ unguarded, guardedAt: minutesAgo(5) })
    expect((await json('doctor')).ok).toBe(true)
  })
})

describe('the request log', () => {
  const report = {
    purpose: 'chat',
    outcome: 'fitted',
    window: 4096,
    after: 3900,
    reserve: 512,
    parts: [],
    reductions: [],
  }
  const log = (fields = {}) =>
    appendToLog({
      time: minutesAgo(1).toISOString(),
      host: 'pi',
      model: 'qwen',
      server: 'vLLM',
      report,
      ...fields,
    })

  test('a refused request fails until one fits, or another model is selected', async () => {
    const { json, write, read } = await withPi()
    const refuse = () => log({ report: { ...report, outcome: 'refused' } })
    refuse()
    log({ report: { ...report, purpose: 'title' } })
    const result = await json('doctor')
    expect(result.ok).toBe(false)
    expect(finding(result, 'last-request')).toMatchObject(
      saying('fail', /4,412 .* 4,096/, /--max-model-len 32768/),
    )
    log()
    expect(finding(await json('doctor'), 'last-request')).toBeUndefined()
    refuse()
    write('.pi/agent/models.json', read('.pi/agent/models.json').replace('qwen', 'roomy'))
    write('.pi/agent/settings.json', { defaultProvider: 'local', defaultModel: 'roomy' })
    expect(finding(await json('doctor'), 'last-request')).toBeUndefined()
  })

  test('a server is named once its replies often need help, and no longer when they stop', async () => {
    const { json } = await withPi()
    log({ interventions: { rescued: 2, mended: 1 } })
    log({ interventions: { retries: ['empty'] } })
    log({ interventions: { suited: ['oneSystem'] } })
    expect(finding(await json('doctor'), 'parser')).toBeUndefined()
    log({ interventions: { rescued: 1 } })
    expect(finding(await json('doctor'), 'parser')).toMatchObject(
      saying(
        'warn',
        /last 4 replies of qwen on vLLM, 3 .*: 2 came as text, 1 needed mending, 1 had/,
      ),
    )
    for (let step = 0; step < 30; step++) log()
    expect(finding(await json('doctor'), 'parser')).toBeUndefined()
  })

  test('status covers every host', async () => {
    const { run, json, record, openCode } = await withPi()
    openCode({})
    record({ guardedAt: minutesAgo(1) })
    log()
    const { output } = await run('status')
    expect(output).toMatch(
      /^DSH: not found\nOpenCode .*\n {2}Not registered.*setup --host opencode\npi 1.12.0\n/,
    )
    expect(output).toMatch(/by its plugin manager.*\n.*last guarded.*\n.*qwen: 3,900 of 4,096/)
    expect(await json('status')).toMatchObject({
      adapters: [],
      hosts: [{ found: false }, { registrations: [] }, { name: 'pi', latest: { model: 'qwen' } }],
    })
  })
})

describe('settings', () => {
  const dsh = (entry) => [
    '.dsh/cordis.patch.yml',
    [{ id: 'llm-pi-ai', config: { providers: { local: entry } } }],
  ]
  const openCode = (entry, form = 'provider') => [
    '.config/opencode/opencode.json',
    { [form]: { local: entry } },
  ]
  const pi = (entry) => [
    '.pi/agent/models.json',
    { providers: { local: { apiKey: 'none', ...entry } } },
  ]

  async function failureOf(host, version, settingsFor) {
    const { url } = await mockVllm({ window: 32_768, reply: healthy })
    const { json, write, installHost } = desk()
    installHost(host, version)
    const file = write(...settingsFor(url))
    const { findings } = await json('doctor')
    const failure = findings.find(({ check, verdict }) => check === 'route' && verdict === 'fail')
    return { url, file, failure }
  }

  test.each([
    ['dsh', '0.2.1', '/v1/responses', (baseURL) => dsh({ baseURL, api: 'openai-responses' })],
    [
      'dsh',
      '0.2.1',
      '/v1/messages',
      (baseURL) => ['.dsh/cordis.patch.yml', [{ id: 'llm-deepseek', config: { baseURL } }]],
    ],
    [
      'opencode',
      '1.19.6',
      '/v1/responses',
      (url) => openCode({ ...provider(url), npm: '@ai-sdk/openai' }),
    ],
    [
      'opencode',
      '1.19.6',
      '/api/chat',
      (url) => openCode({ ...provider(url.replace('/v1', '/api')), npm: 'ollama-ai-provider-v2' }),
    ],
    [
      'opencode',
      '2.2.5',
      '/v1/responses',
      (baseURL) =>
        openCode(
          { package: '@opencode/ai/providers/openai-compatible/responses', settings: { baseURL } },
          'providers',
        ),
    ],
    [
      'pi',
      '1.12.0',
      '/v1/messages',
      (url) => pi({ baseUrl: url.replace('/v1', ''), api: 'anthropic-messages' }),
    ],
  ])(
    'a route of %s %s on %s fails, with the settings that would be guarded',
    async (host, version, path, settingsFor) => {
      const { url, file, failure } = await failureOf(host, version, settingsFor)
      expect(failure.message).toContain(path)
      expect(failure.next).toMatch(/openai-comp(letions|atible)"/)
      for (const part of [`${url}"`, file]) expect(failure.next).toContain(part)
    },
  )

  test("DSH's own DeepSeek provider is guarded where it speaks Chat Completions", async () => {
    const own = (baseURL) => ['.dsh/settings.yaml', { 'llm-deepseek': { baseURL } }]
    expect((await failureOf('dsh', '0.1.5-rc.1', own)).failure).toBeUndefined()
  })

  test.each([
    ['dsh', (baseURL) => dsh({ baseURL, models: [{ id: 'qwen', contextWindow: '8192' }] })],
    [
      'opencode',
      (url) => openCode(provider(url, { qwen: { limit: { context: '8192', output: 99 } } })),
    ],
    ['pi', (baseUrl) => pi({ baseUrl, models: [{ id: 'qwen', contextWindow: '8k' }] })],
    ['pi', (baseUrl) => pi({ baseUrl, models: [{ id: 'qwen', contextWindow: 'auto' }] })],
  ])('a quoted number in the settings of %s is named', async (host, settingsFor) => {
    const { file, failure } = await failureOf(host, '1.0.0', settingsFor)
    expect(failure).toMatchObject({
      message: expect.stringContaining(file),
      next: 'Write it in digits alone, without quotes.',
    })
  })
})
