import { expect, test } from 'vitest'
import { DEFAULT_SETTINGS, loadSettings, settingsForModel } from '../plugin/config.ts'
import { scratchHome } from './scripts/setup/home.ts'

function load(content, options?) {
  scratchHome().write('.config/toolcall-guard/config.jsonc', content)
  return loadSettings(options)
}

const SAMPLE = '// 设置\n{\n  "window": 8192,\n  "pinSkills": ["发货"],\n}\n'

test('no settings, or an empty file, give the defaults', () => {
  scratchHome()
  expect(loadSettings()).toEqual({ settings: DEFAULT_SETTINGS, problems: [] })
  expect(load('')).toEqual({ settings: DEFAULT_SETTINGS, problems: [] })
})

test.each([
  ['comments and a trailing comma', SAMPLE],
  ['a BOM and CRLF', `\ufeff${SAMPLE.replaceAll('\n', '\r\n')}`],
])('a file with %s reads like a clean one', (_form, content) => {
  expect(load(content)).toMatchObject({
    settings: { window: 8192, pinSkills: ['发货'] },
    problems: [],
  })
})

test.each([
  [{ windw: 1 }, /unknown setting "windw"; expected one of .*window/],
  [{ window: '8k' }, /"window" must be a whole number from 1024 .*not "8k"/],
  [{ models: { tiny: { repair: false } } }, /unknown setting "models\.tiny\.repair"/],
])('%j is named and ignored, and the rest holds', (bad, message) => {
  const { settings, problems } = load({ ...bad, saveRequests: true })
  expect(problems).toEqual([expect.stringMatching(message)])
  expect(settingsForModel(settings, 'tiny')).toMatchObject({ saveRequests: true, repair: true })
  expect(settings.window).toBeUndefined()
})

test.each([
  ['{\n"window": 8192\n"budget": false}', /does not parse at line 3: comma expected/],
  [Buffer.from([...Buffer.from('{"pinSkills":["'), 0xb7, 0xa2, ...Buffer.from('"]}')]), /UTF-8/],
])('a file that cannot be read gives the cause, and the defaults', (content, message) => {
  expect(load(content)).toEqual({
    settings: DEFAULT_SETTINGS,
    problems: [expect.stringMatching(message)],
  })
})

test("a host's options override the file, and a model's settings override both", () => {
  const file = {
    window: 4096,
    imageTokens: 500,
    models: { 'tiny:latest': { replyReserve: 900, window: 2048 } },
  }
  const { settings } = load(file, {
    window: 8192,
    models: { 'tiny:latest': { replyReserve: 700 } },
  })
  expect(settingsForModel(settings, 'other')).toMatchObject({ window: 8192, imageTokens: 500 })
  expect(settingsForModel(settings, 'tiny')).toMatchObject({ window: 2048, replyReserve: 700 })
})
