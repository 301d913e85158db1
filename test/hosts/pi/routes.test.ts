import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterEach, expect, test, vi } from 'vitest'
import { Summaries } from '../../../plugin/guard/summaries.ts'
import { RealLimits } from '../../../plugin/hosts/pi/limits.ts'
import { routeOf } from '../../../plugin/hosts/pi/routes.ts'
import { scratchHome } from '../../scripts/hosts/dsh/history/scratch.ts'

afterEach(() => vi.unstubAllEnvs())

const modelAt = (baseUrl, fields = {}) => ({
  id: 'tiny',
  provider: 'own',
  baseUrl,
  contextWindow: 128_000,
  maxTokens: 16_384,
  ...fields,
})

function route(url, models, { registered = [], limits = new RealLimits() } = {}) {
  const context = {
    model: models[0],
    sessionManager: { getSessionId: () => 'one' },
    modelRegistry: { getAll: () => models, getRegisteredProviderIds: () => registered },
  }
  return routeOf(url, context, { summaries: new Summaries(), limits })
}

test('a server is self-hosted if it is plain HTTP, or named by the user or an extension', () => {
  const folder = scratchHome()
  vi.stubEnv('PI_CODING_AGENT_DIR', folder)
  const providers = { own: { baseUrl: 'https://LLM.example/v1' } }
  writeFileSync(join(folder, 'models.json'), `\uFEFF// Mine\r\n${JSON.stringify({ providers })}`)
  const isSelfHosted = (url, options?) => route(url, [modelAt(url)], options).selfHosted

  expect(isSelfHosted('http://gpu.example:8000/v1')).toBe(true)
  expect(isSelfHosted('https://llm.example/v1')).toBe(true)
  expect(isSelfHosted('https://other.example/v1', { registered: ['own'] })).toBe(true)
  expect(isSelfHosted('https://other.example/v1')).toBe(false)
})

test('a request to a URL that no model shows is repaired but not budgeted', () => {
  const models = [modelAt('http://gpu.example/v1'), modelAt(undefined)]
  expect(route('https://moved.example', models).selfHosted).toBe(false)
})

test("a request gets the limits of its own model, and pi's default window is not taken as declared", () => {
  const url = 'http://gpu.example/v1'
  const { declared } = route(url, [
    modelAt(url),
    modelAt('http://other.example/v1', { id: 'small', contextWindow: 2048 }),
    modelAt(url, { id: 'small', contextWindow: 8192, maxTokens: 900 }),
  ])
  expect(declared('tiny')).toEqual({ window: undefined, replyCap: 16_384 })
  expect(declared('small')).toEqual({ window: 8192, replyCap: 900 })
})

test('the real limits are shown to pi, but never come back as declared ones', () => {
  const model = modelAt('http://gpu.example/v1', { contextWindow: 32_768 })
  const original = { ...model }
  const limits = new RealLimits()
  const { onFit, declared } = route(model.baseUrl, [model], { limits })
  const fit = { report: { window: 4096, reply: 1000 } }

  onFit(fit, 'tiny')
  expect(model).toMatchObject({ contextWindow: 4096, maxTokens: 1000 })
  expect(declared('tiny')).toEqual({ window: 32_768, replyCap: 16_384 })
  onFit(undefined, 'tiny')
  expect(model).toEqual(original)
  onFit(fit, 'tiny')
  limits.restore()
  expect(model).toEqual(original)
})
