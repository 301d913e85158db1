import { describe, expect, test, vi } from 'vitest'
import { endpointFor, routesOf } from '../../../scripts/diagnosis/routes.ts'
import { desk, provider } from './desk.ts'

const LOCAL = 'http://127.0.0.1:8000/v1'

describe('DSH', () => {
  const settings = `\ufeff# 本地模型\r
agent-default-model: { provider: local, model: "qwen3:8b" }\r
llm-pi-ai:\r
  providers:\r
    openai: { apiKeyEnv: OPENAI_API_KEY }\r
    cloud: { api: openai-completions, baseURL: "https://api.deepseek.com/v1" }\r
    claude: { api: anthropic-messages, baseURL: "${LOCAL}" }\r
    blank:\r
    local:\r
      api: openai-completions\r
      baseURL: ${LOCAL}\r
      apiKeyEnv: GUARD_TEST_KEY\r
      defaultContextWindow: 8192\r
      models: [{ id: "qwen3:8b", contextWindow: 32768 }, { id: small }]\r
`

  test('only self-hosted Chat Completions routes are read', () => {
    const file = desk().write('.dsh/settings.yaml', settings)
    const models = [
      { id: 'qwen3:8b', window: 32_768 },
      { id: 'small', window: 8192 },
    ]
    expect(routesOf('dsh')).toMatchObject([
      { provider: 'local', url: LOCAL, file, selected: 'qwen3:8b', models },
    ])
  })

  test("a key is looked for in DSH's order, and its absence is a problem", () => {
    const { write } = desk()
    write('.dsh/settings.yaml', settings)
    expect(routesOf('dsh')[0].problem.message).toContain('not set here')
    const places = [
      () => write('.dsh/.env', 'GUARD_TEST_KEY=key-0\r\n'),
      () => write('project/.env', 'GUARD_TEST_KEY="key-1"'),
      () => write('.dsh/.credentials.yaml', 'GUARD_TEST_KEY: key-2'),
      () => vi.stubEnv('GUARD_TEST_KEY', 'key-3'),
    ]
    for (const [nth, place] of places.entries()) {
      place()
      expect(routesOf('dsh')[0]).toMatchObject({
        headers: { authorization: `Bearer key-${nth}` },
        problem: undefined,
      })
    }
  })

  test('settings.yaml changes one field of a route from a patch file', () => {
    const { write } = desk()
    write(
      '.dsh/cordis.patch.yml',
      `- id: llm-pi-ai\n  config: { providers: { local: { baseURL: "${LOCAL}", models: [{ id: a }] } } }\n- id: other\n  config: { root: !!js home() }`,
    )
    write('.dsh/settings.yaml', 'llm-pi-ai: { providers: { local: { models: [{ id: b }] } } }')
    expect(routesOf('dsh')).toMatchObject([{ url: LOCAL, models: [{ id: 'b' }] }])
  })
})

describe('OpenCode', () => {
  test("a project's config is merged over the global one, and a model's ID is its name on the server", () => {
    const { openCode, write } = desk()
    const models = { short: { id: 'org/long', limit: { context: 8192, output: 1 } } }
    const providers = {
      local: provider(LOCAL, models),
      off: provider(LOCAL),
      other: { npm: '@ai-sdk/anthropic', api: LOCAL },
    }
    const file = openCode({
      model: 'anthropic/claude',
      disabled_providers: ['off'],
      provider: providers,
    })
    write('project/opencode.jsonc', '\ufeff{ // 项目\r\n "model": "local/short", }')
    expect(routesOf('opencode')).toMatchObject([
      {
        file,
        selected: 'org/long',
        models: [{ id: 'org/long', window: 8192 }],
        fromProject: false,
      },
    ])
  })

  test('a key comes from a variable, a file or the stored logins', () => {
    const { openCode, write } = desk()
    vi.stubEnv('GUARD_TEST_KEY', 'from"env')
    write('secret.txt', 'from-file\n')
    write('.local/share/opencode/auth.json', { stored: { type: 'api', key: 'from-login' } })
    const keyed = (apiKey) => provider(LOCAL, {}, { apiKey })
    openCode({
      provider: {
        a: keyed('{env:GUARD_TEST_KEY}'),
        b: keyed('{file:~/secret.txt}'),
        stored: provider(LOCAL),
        none: provider(LOCAL, { blank: null }),
      },
    })
    expect(routesOf('opencode').map(({ headers }) => headers.authorization)).toEqual([
      'Bearer from"env',
      'Bearer from-file',
      'Bearer from-login',
      undefined,
    ])
  })

  test('a remote URL that only the project names is marked', () => {
    const { openCode, write } = desk()
    openCode({ provider: { local: provider(LOCAL) } })
    write('project/.opencode/opencode.json', {
      provider: { local: { options: { baseURL: 'http://gpu.invalid/v1' } } },
    })
    expect(routesOf('opencode')).toMatchObject([
      { url: 'http://gpu.invalid/v1', fromProject: true },
    ])
  })
})

describe('a server named by its URL', () => {
  test("gets a host's key only if the host sends it there", () => {
    desk().openCode({ provider: { local: provider(LOCAL, {}, { apiKey: 'key' }) } })
    expect(endpointFor('http://127.0.0.1:8000/', undefined).headers).toEqual({
      authorization: 'Bearer key',
    })
    expect(endpointFor('http://127.0.0.1:8001/v1', undefined).headers).toEqual({})
  })

  test.each([
    ['localhost:8000', undefined, /not an http/],
    ['http://me:secret@127.0.0.1:8000/v1', undefined, /holds a login/],
    ['http://127.0.0.1:8000/v1?key=secret', undefined, /a query/],
    ['https://api.openai.com/v1', undefined, /cloud provider/],
    [LOCAL, 'secret', /is not set/],
  ])(
    '%s with the key variable %s is refused without repeating a secret',
    (url, variable, cause) => {
      desk()
      expect(() => endpointFor(url, variable)).toThrow(cause)
      expect(() => endpointFor(url, variable)).not.toThrow(/secret/)
    },
  )
})
