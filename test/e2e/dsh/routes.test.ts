/** Which of DSH's providers are guarded, and what happens when DSH stops telling. */
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { expect, onTestFinished, test, vi } from 'vitest'
import { readActivities } from '../../../plugin/guard/activity.ts'
import { packageRoot } from '../../../plugin/package.ts'
import { patchAdapter } from '../../../plugin/patch/apply.ts'
import { say, startScriptedServer } from '../../../scripts/demo/scripted-server.ts'
import {
  adapterOf,
  configureDsh,
  copyDsh,
  DSH_02,
  DSH_015,
  dshExecutable,
  patchableDsh,
  runDsh,
} from '../../support/dsh.ts'
import { createSandbox } from '../../support/sandbox.ts'
import { expectRepaired, play, REPEATED } from '../patch/play.ts'

const FITTING = /fitting requests to the 4,096-token window/

function activitiesIn(box) {
  vi.stubEnv('XDG_STATE_HOME', join(box.home, '.local/state'))
  return readActivities()
}

const ownProvider = (config) => [
  { id: 'llm-deepseek', disabled: false, config: { models: [{ id: 'tiny' }], ...config } },
  { id: 'agent-default-model', config: { provider: 'deepseek-official', model: 'tiny' } },
]

test.each([
  ['an install', patchableDsh],
  ['the single executable', dshExecutable],
])('%s records its version, and is fitted to the window', async (_name, dsh) => {
  const box = createSandbox()
  const { stderr } = await play(dsh(), { responses: [] }, { box, plugin: { window: 4096 } })
  expect(stderr).toMatch(FITTING)
  expect(activitiesIn(box)).toMatchObject([
    { host: 'DSH', version: DSH_02, guardedAt: expect.any(String) },
  ])
})

test("DSH's own DeepSeek provider is guarded on a self-hosted URL, even beside a patched adapter", async () => {
  const install = copyDsh(DSH_015)
  const { after } = patchAdapter(adapterOf(install))
  expect(after).toContain('adapterLoaded')
  const outcome = await play(install, REPEATED, {
    plugin: { window: 4096 },
    node: ['--import', adapterOf(install)],
    env: { DEEPSEEK_API_KEY: 'none' },
    patchesFor: (baseURL) => ownProvider({ baseURL }),
  })
  expectRepaired(outcome, REPEATED)
  expect(outcome.stderr).toMatch(FITTING)
  // Its own cap is 256,000.
  expect(outcome.requests.at(-1).max_tokens).toBeLessThan(4096)
})

test('where that provider speaks Messages, the user is told once that it is not guarded', async () => {
  const box = createSandbox()
  const paths = []
  const server = await startScriptedServer(
    () => say('Wrong API.'),
    (request, _body, response) => {
      paths.push(request.url)
      response.writeHead(400).end('{"error":{"message":"Enough."}}')
    },
  )
  onTestFinished(server.close)
  configureDsh(box, { url: server.url, plugin: true, patches: ownProvider({}) })
  const env = { DEEPSEEK_API_KEY: 'none', DEEPSEEK_BASE_URL: new URL(server.url).origin }
  const { stderr } = await runDsh(box, patchableDsh(), 'Say hello.', { env })
  expect(new Set(paths)).toEqual(new Set(['/v1/messages']))
  expect(stderr.match(/requests to \/v1\/messages are not guarded/g)).toHaveLength(1)
  expect(activitiesIn(box)).toMatchObject([{ unguarded: { path: '/v1/messages' } }])
  expect(activitiesIn(box)[0].guardedAt).toBeUndefined()
})

test.each([
  ['its settings', ['settings', 'loader']],
  ['its whole plugin API', 'everything'],
])(
  'in a DSH without %s, repair and the budget go on, and the user is told',
  async (_n, without) => {
    const plugin = pathToFileURL(join(packageRoot, 'dist/dsh.js')).href
    const config = { plugin, options: { window: 4096 }, without }
    const later = { id: 'later', name: join(import.meta.dirname, 'remove-apis.mjs'), config }
    // With no adapter to patch, the repair can only be the fetch wrapper's.
    const outcome = await play(dshExecutable(), REPEATED, {
      patchesFor: () => [{ insert: [later] }],
    })
    expectRepaired(outcome, REPEATED)
    expect(outcome.stderr).toMatch(FITTING)
    expect(outcome.stderr.match(/routes could not be read/g)).toHaveLength(1)
  },
)
