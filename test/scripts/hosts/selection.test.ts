import { expect, test } from 'vitest'
import { hostNamed } from '../../../scripts/hosts/index.ts'
import { changeSettings, undoEdits } from '../../../scripts/shared/edit/settings.ts'
import { desk } from '../diagnosis/desk.ts'
import { snapshot } from '../setup/home.ts'

const URL = 'http://127.0.0.1:8000/v1'
const PROVIDERS = `providers:
      local: # mine
        baseURL: ${URL}
        models:
          - id: small # the old one
            reasoning: true
`

test.each([
  ['dsh', 'settings.yaml', { '.dsh/settings.yaml': `llm-pi-ai:\n    ${PROVIDERS}` }],
  [
    'dsh',
    "the home's patch, with a default in each profile",
    {
      '.dsh/cordis.patch.yml': `- id: llm-pi-ai\r\n  config:\r\n    ${PROVIDERS.replaceAll('\n', '\r\n')}`,
      '.dsh/profiles/web/package.json': '{}',
      '.dsh/profiles/web/cordis.patch.yml':
        '- { id: agent-default-model, config: { model: small } }',
      '.dsh/profiles/headless/package.json': '{}',
    },
  ],
  [
    'opencode',
    "version 1's form",
    {
      '.config/opencode/opencode.jsonc': `{\n  "provider": {"local": { // mine\n    "options": {"baseURL": "${URL}", "apiKey": "{env:KEY}"},\n    "models": {\n      "small": {"reasoning": true}, // the old one\n    }}},\n}`,
      'project/opencode.json': '{"model": "local/small"}',
    },
  ],
  [
    'opencode',
    "version 2's form",
    {
      '.config/opencode/opencode.json': `{"providers": {"local": { // mine\n"settings": {"baseURL": "${URL}"}, "models": {"s": {"modelID": "small", "reasoning": true}}}}} // the old one`,
    },
  ],
  [
    'pi',
    'models.json alone',
    {
      '.pi/agent/models.json': `\uFEFF{"providers": {"local": { // mine\n"baseUrl": "${URL}", "models": [\n  {"id": "small", "reasoning": true} // the old one\n]}}}`,
    },
  ],
])('%s gets a new default model in %s, and loses it again', (name, _layout, files) => {
  const { home, write, read } = desk()
  const paths = Object.keys(files)
  for (const path of paths) write(path, files[path])
  const before = snapshot(home)
  const host = hostNamed(name)
  const select = (window) =>
    changeSettings(
      host.selectModel({ model: 'small:ctx', window, like: 'small' }, host.routes()[0]),
    )
  const offered = (window) => [
    { selected: 'small:ctx', models: [{ id: 'small' }, { id: 'small:ctx', window }] },
  ]

  const first = select(32_768)
  expect(host.routes()).toMatchObject(offered(32_768))
  expect(read(paths[0])).toMatch(/mine.*the old one/s)
  expect(read(paths[0]).match(/reasoning/g)).toHaveLength(2)
  expect(select(32_768)).toEqual([])
  const second = select(65_536)
  expect(host.routes()).toMatchObject(offered(65_536))
  undoEdits(second)
  undoEdits(first)
  expect(snapshot(home)).toEqual(before)
})

test('every DSH profile with its own copy of the provider gets the model', () => {
  const { write } = desk()
  for (const profile of ['web', 'headless']) {
    write(`.dsh/profiles/${profile}/package.json`, {})
    write(
      `.dsh/profiles/${profile}/cordis.patch.yml`,
      `- id: llm-pi-ai\n  config:\n    ${PROVIDERS}`,
    )
  }
  const host = hostNamed('dsh')
  changeSettings(host.selectModel({ model: 'large' }, host.routes()[0]))
  expect(host.routes()).toMatchObject(
    Array(2).fill({ selected: 'large', models: [{}, { id: 'large' }] }),
  )
})
