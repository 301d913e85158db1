/** What a user of DSH's web UI sees, with the plugin installed by set-up. */
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest'
import { callTool, say, startScriptedServer } from '../../../scripts/demo/scripted-server.ts'
import { configureDsh, copyDsh, DSH_02, DSH_015, DSH_RC8 } from '../../support/dsh.ts'
import { openDshWeb } from '../../support/dsh-web.ts'
import { createSandbox } from '../../support/sandbox.ts'
import { writeWireFiles } from '../../support/wire-cases.ts'

const FITTING = /fitting requests to the 4,096-token window/

const tokensIn = (request) => Math.round(JSON.stringify(request).length / 4)

/** Reads each file in turn, and names every call `call_0`. */
function script(request) {
  const { tools, messages } = request
  if (!tools?.length) return say('A title')
  const file = ['a.txt', 'b.txt'][messages.filter(({ role }) => role === 'tool').length]
  const usage = { prompt_tokens: tokensIn(request), completion_tokens: 5 }
  return { ...(file ? callTool('read', { file_path: file }) : say('Finished.')), usage }
}

async function openConversation(version: string) {
  const box = createSandbox()
  const server = await startScriptedServer(script)
  const install = copyDsh(version)
  const setUp = await box.cli(['setup', '--host', 'dsh'], {
    env: { PATH: `${install}/node_modules/.bin:${box.env.PATH}` },
  })
  expect(setUp).toMatchObject({ code: 0 })
  const patches = [{ id: 'toolcall-guard', config: { window: 4096 } }]
  configureDsh(box, { url: server.url, version, patches })
  writeWireFiles(box)
  const web = await openDshWeb(box, install)
  const close = () => Promise.all([web.close(), server.close()])
  await web
    .startConversation()
    .then(() => web.send('Read the two files.', 'Finished.'))
    .catch((error) => close().then(() => Promise.reject(error)))
  return { ...web, box, install, server, stop: web.close, close }
}

describe.each([DSH_02, DSH_015])('DSH %s', (version) => {
  let web: Awaited<ReturnType<typeof openConversation>>
  const dock = () => web.page.getByRole('region', { name: 'toolcall-guard' })
  beforeAll(async () => {
    web = await openConversation(version)
  })
  afterAll(() => web?.close())

  test('shows notices and the live line, but not the routine line on the patch', async () => {
    await web.waitForText(/toolcall-guard: [\d,]+ of 4,096 tokens \(\d+%\)/)
    expect(await dock().innerText()).toMatch(FITTING)
    expect(await web.text()).not.toContain('openai-completions.js')
  })

  test("gives DSH's own meter the real window", async () => {
    const meter = web.page.getByRole('button', { name: /of context used/i })
    const shown = Number(/(\d+)%/.exec(await meter.getAttribute('aria-label'))?.[1])
    const counted = tokensIn(web.server.requests.findLast(({ tools }) => tools))
    expect(Math.abs(shown - (100 * counted) / 4096)).toBeLessThan(2)
  })

  test('tells nothing to a request without the token', async () => {
    const address = new URL('/api/toolcall-guard?session=any&dismiss=1', web.page.url())
    for (const method of ['GET', 'POST'])
      expect((await fetch(address, { method })).status).toBe(401)
  })

  test('answers the slash command with the window first', async () => {
    const text = await web.send('/toolcall-guard', /tiny: [\d,]+ of 4,096 tokens/)
    expect(text).toMatch(/tiny: [\d,]+ of 4,096 tokens.*Adapter: .*patched/s)
  })

  test('keeps a dismissed notice away, and the whole history, after a reload', async () => {
    const notice = dock().getByRole('status').locator('div').filter({ hasText: FITTING })
    await notice.getByRole('button', { name: 'Dismiss' }).click()
    await notice.waitFor({ state: 'detached' })
    await web.reload()
    await web.openConversation()
    await web.waitForText(/toolcall-guard: [\d,]+ of 4,096/)
    expect(await dock().innerText()).not.toMatch(FITTING)
    expect(await web.waitForText('Finished.')).not.toContain('Failed to load history')
  })

  test('shows a refusal as a sentence', async () => {
    web.box.write('AGENTS.md', 'Always sort the parcels by region first.\n'.repeat(700))
    await web.page.getByRole('button', { name: 'New session' }).last().click()
    await web.page.getByText('Finished.').waitFor({ state: 'detached' })
    const text = await web.send('Go on.', /nothing was sent/)
    await web.waitForText(/refused at [\d,]+ of 4,096/)
    expect(text).not.toMatch(/[{}]|invalid_request_error/)
  })

  test('opens the conversation whole after a restart with the plugin off', async () => {
    await web.stop()
    web.box.env.TOOLCALL_GUARD = 'off'
    const later = await openDshWeb(web.box, web.install)
    onTestFinished(later.close)
    await later.openConversation()
    expect(await later.waitForText('Finished.')).not.toMatch(/Failed to load|toolcall-guard: \d/)
  })
})

test('DSH 0.1.0, which has no authentication, is served nothing, and gets notices by the slash command', async () => {
  const web = await openConversation(DSH_RC8)
  try {
    const response = await fetch(new URL('/api/toolcall-guard?session=any', web.page.url()))
    expect(await response.text()).not.toContain('notices')
    expect(await web.send('/toolcall-guard', /tiny: [\d,]+ of 4,096 tokens/)).toMatch(FITTING)
    await web.reload()
    await web.openConversation()
    expect(await web.waitForText('Finished.')).toMatch(/a\.txt.*b\.txt.*Finished\./s)
  } finally {
    await web.close()
  }
})
