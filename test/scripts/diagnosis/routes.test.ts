import { describe, expect, test, vi } from 'vitest'
import { endpointFor, routesOf as routesOfHost } from '../../../scripts/diagnosis/routes.ts'
import { hostNamed } from '../../../scripts/hosts/index.ts'
import { desk, provider } from './desk.ts'

const LOCAL = 'http://127.0.0.1:8000/v1'
const routesOf = (name) => routesOfHost(hostNamed(name)).filter(({ unguarded }) => !unguarded)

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
    expect(routesOf('dsh')[0].problems[0].message).toContain('not set here')
    const places = [
      () => write('.dsh/.env', 'GUARD_TEST_KEY=key-0\r\n'),
      () => write('project/.env', 'GUARD_TEST_KEY="key-1"'),
      () => write('.dsh/.credentials.yaml', 'GUARD_TEST_KEY: key-2'),
      () => write('.dsh/.credentials.yaml', '{ version: 1, refs: { GUARD_TEST_KEY: key-3 } }'),
      () => vi.stubEnv('GUARD_TEST_KEY', 'key-4'),
    ]
    for (const [nth, place] of places.entries()) {
      place()
      expect(routesOf('dsh')[0]).toMatchObject({
        headers: { authorization: `Bearer key-${nth}` },
        problems: [],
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

  const patch = (name, model) => [
    { id: 'agent-default-model', config: { provider: name, model } },
    {
      id: 'llm-pi-ai',
      config: { providers: { [name]: { baseURL: LOCAL, models: [{ id: model }] } } },
    },
  ]

  test("each profile has routes of its own, until the home's patch replaces them", () => {
    const { write } = desk()
    for (const profile of ['headless', 'web']) {
      write(`.dsh/profiles/${profile}/package.json`, {})
      write(`.dsh/profiles/${profile}/cordis.patch.yml`, patch(profile, `of-${profile}`))
    }
    expect(routesOf('dsh').map(({ selected }) => selected)).toEqual(['of-headless', 'of-web'])
    const file = write('.dsh/cordis.patch.yml', patch('home', 'of-home'))
    expect(routesOf('dsh')).toMatchObject([{ file, selected: 'of-home' }])
  })

  test.each([
    [
      '0.1.5-rc.1',
      [{ selected: 'qwen3:8b', headers: { authorization: 'Bearer ollama' }, problems: [] }],
    ],
    ['0.2.1-rc.2', []],
  ])('the settings of "ollama launch dsh" count where DSH %s reads them', (version, expected) => {
    const { write, installHost } = desk()
    installHost('dsh', version)
    write('.ollama/launch/dsh/settings.yaml', settings)
    expect(routesOf('dsh')).toMatchObject(expected)
  })
})

describe('pi', () => {
  test("a model's own URL makes a further route, and keys and headers are filled in", () => {
    const { write } = desk()
    vi.stubEnv('GUARD_TEST_KEY', 'secret')
    const other = 'http://127.0.0.1:8001/v1'
    const models = [
      { id: 'a', contextWindow: 8192 },
      { id: 'b', baseUrl: other },
      { id: 'c', type: 'image' },
    ]
    const local = {
      baseUrl: LOCAL,
      api: 'openai-completions',
      apiKey: '$GUARD_TEST_KEY',
      headers: { 'x-cost': '$$5' },
      models,
    }
    write('.pi/agent/models.json', { providers: { local, blank: null } })
    write('.pi/agent/settings.json', { defaultProvider: 'local', defaultModel: 'a' })
    write('project/.pi/settings.json', { defaultModel: 'b' })
    const headers = { authorization: 'Bearer secret', 'x-cost': '$5' }
    expect(routesOf('pi')).toMatchObject([
      { url: LOCAL, headers, models: [{ id: 'a', window: 8192 }], selected: undefined },
      { url: other, headers, selected: 'b' },
    ])
    write('.pi/agent/auth.json', { local: { type: 'api_key', key: 'stored' } })
    expect(routesOf('pi')[0].headers.authorization).toBe('Bearer stored')
  })

  test('a command that gives the key is neither run nor sent', () => {
    desk().write('.pi/agent/models.json', {
      providers: { local: { baseUrl: LOCAL, apiKey: '!pass show' } },
    })
    const [{ headers, obstacle }] = routesOf('pi')
    expect([headers, obstacle.verdict]).toEqual([{}, 'skip'])
  })
})

describe('OpenCode', () => {
  test("version 2's form is read, and wins over version 1's", () => {
    desk().openCode({
      model: 'local/short#high',
      provider: { local: provider('http://127.0.0.1:8001/v1') },
      providers: {
        local: {
          package: 'aisdk:@ai-sdk/openai-compatible',
          settings: { baseURL: LOCAL, apiKey: 'key' },
          headers: { 'x-team': 'a' },
          models: { short: { modelID: 'org/long', limit: { context: 8192 } } },
        },
      },
    })
    expect(routesOf('opencode')).toMatchObject([
      {
        url: LOCAL,
        selected: 'org/long',
        models: [{ id: 'org/long', window: 8192 }],
        headers: { authorization: 'Bearer key', 'x-team': 'a' },
      },
    ])
  })

  test.each([
    ['2.2.5', [{ url: 'http://127.0.0.1:11434/v1', selected: 'qwen3:8b' }]],
    ['1.19.6', []],
  ])('whether %s knows Ollama with no provider in its config', (version, expected) => {
    const { openCode, installHost } = desk()
    installHost('opencode', version)
    openCode({ model: 'ollama/qwen3:8b' })
    expect(routesOf('opencode')).toMatchObject(expected)
  })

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
