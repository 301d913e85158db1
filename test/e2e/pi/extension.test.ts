import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { describe, expect, onTestFinished, test } from 'vitest'
import { packageRoot } from '../../../plugin/package.ts'
import { PI_EXTENSION, PI_VERSION, runPi } from '../../support/pi.ts'
import { piSession } from '../../support/pi-session.ts'
import { playResponses, serverView, wireCases } from '../../support/wire-cases.ts'
import { stage, storedIds, writeInHome } from './stage.ts'

const SHARED_INDEX = wireCases('pi').find(({ name }) => name === 'same-index-two-ids')
const ENTRY = JSON.stringify(pathToFileURL(PI_EXTENSION).href)

const addExtension = (box, name: string, source: string) =>
  writeInHome(box, `.pi/agent/extensions/${name}.js`, source)
const addLoader = (box) => addExtension(box, 'toolcall-guard', `export { default } from ${ENTRY}\n`)
const stateOf = (box, file: string) =>
  readFileSync(join(box.home, '.local/state/toolcall-guard', file), 'utf8')

const staged = (options = {}, turns = 1) =>
  stage(
    playResponses(
      Array(turns)
        .fill([...SHARED_INDEX.responses, undefined])
        .flat(),
    ),
    {
      plugin: false,
      ...options,
    },
  )

test('a loader file loads the extension, which records its work under the version of pi', async () => {
  const { box, run, requests } = await staged()
  addLoader(box)
  expect(await run()).toEqual({ code: 0, stdout: 'Finished.\n', stderr: '' })
  expect(serverView(requests).runs).toEqual(SHARED_INDEX.runs)
  expect(JSON.parse(stateOf(box, `hosts/pi-${PI_VERSION}.json`))).toMatchObject({
    host: 'pi',
    version: PI_VERSION,
    guardedAt: expect.any(String),
  })
})

test('"pi install" loads the extension', async () => {
  const { box, run, requests } = await staged()
  expect((await runPi(box, ['install', packageRoot])).code).toBe(0)
  await run()
  expect(serverView(requests).runs).toEqual(SHARED_INDEX.runs)
})

test('TOOLCALL_GUARD=off leaves pi as it is', async () => {
  const { box, requests } = await staged({ plugin: true })
  await runPi(box, ['--print', 'Read.'], { env: { TOOLCALL_GUARD: 'off' } })
  expect(serverView(requests).runs).not.toEqual(SHARED_INDEX.runs)
})

test('registered twice it acts once, also after a reload and in a new session', async () => {
  const { box, requests } = await staged({ plugin: true, window: 8192 }, 3)
  addLoader(box)
  addExtension(
    box,
    'reload',
    "export default (pi) => pi.registerCommand('again', { handler: (_, context) => context.reload() })",
  )
  const session = piSession(box)
  onTestFinished(session.close)
  const turn = async () => {
    await session.send('Read.', 'Finished.')
    expect(serverView(requests).runs.slice(-2)).toEqual(SHARED_INDEX.runs)
    const { commands } = await session.ask('get_commands')
    expect(commands.map(({ name }) => name).filter((name) => name.includes('guard'))).toEqual([
      'toolcall-guard',
    ])
    await session.send('/toolcall-guard', 'of 8,192 tokens')
  }
  await turn()
  await session.ask('prompt', { message: '/again' })
  await turn()
  await session.ask('new_session')
  await turn()

  expect(stateOf(box, 'requests.jsonl').trim().split('\n')).toHaveLength(requests.length)
  for (const id of serverView(requests).ids) expect(id).not.toMatch(/^tg/)
  expect(new Set(storedIds(box)).size).toBe(6)
  expect((await session.close()).stderr).not.toContain('toolcall-guard: ')
})

describe('when pi no longer offers', () => {
  const withContext = (change: string) =>
    `{ ...pi, on: (name, handler) => pi.on(name, (event, context) => handler(event, { ...context, ${change} })) }`

  test.each([
    ['any of its interface', '{}'],
    ['its events', '{ ...pi, on() {} }'],
    ['its list of models', withContext('modelRegistry: undefined')],
    ['its session', withContext('sessionManager: undefined')],
  ])('%s, calls are still repaired and fitted, and the user is told', async (_what, api) => {
    const { box, run, requests } = await staged({ window: 4096 })
    addExtension(box, 'changed', `import guard from ${ENTRY}\nexport default (pi) => guard(${api})`)
    const { code, stdout, stderr } = await run()
    expect({ code, stdout }).toEqual({ code: 0, stdout: 'Finished.\n' })
    expect(serverView(requests).runs).toEqual(SHARED_INDEX.runs)
    expect(requests[0].max_tokens).toBeLessThan(4096)
    expect(stderr).toMatch(/^toolcall-guard: .*could not be read/m)
  })
})

test.each([
  ['openai-responses', '/v1', '/v1/responses'],
  ['anthropic-messages', '', '/v1/messages'],
])('a self-hosted route by %s gets one notice', async (api, suffix, path) => {
  const { box, url } = await staged()
  const baseUrl = new URL(url).origin + suffix
  const { run } = await staged({ box, plugin: true, provider: { api, baseUrl } })
  const notices = (await run()).stderr.match(/^toolcall-guard: .*/gm)
  expect(notices).toEqual([expect.stringContaining(path)])
  expect(stateOf(box, `hosts/pi-${PI_VERSION}.json`)).toContain(path)
})

test('a fault in the settings is told in print mode', async () => {
  const { run } = await staged({ plugin: true, window: 'wide' })
  expect((await run()).stderr).toMatch(/^toolcall-guard: .*window/)
})
