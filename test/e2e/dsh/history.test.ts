import { expect, onTestFinished, test } from 'vitest'
import { startScriptedServer } from '../../../scripts/demo/scripted-server.ts'
import { configureDsh, copyDsh, stockDsh } from '../../support/dsh.ts'
import { openDshWeb } from '../../support/dsh-web.ts'
import { createSandbox, waitFor } from '../../support/sandbox.ts'
import { playResponses, serverView, writeWireFiles } from '../../support/wire-cases.ts'
import { REPEATED } from './play.ts'

const PROMPT = 'Read the three files.'
const FAULT = 'received more than one start Match'

/** Holds a conversation in which every call is `call_0`, then reloads the page and opens it again. */
async function reloadedConversation(install: string, plugin: boolean) {
  const box = createSandbox()
  const server = await startScriptedServer(playResponses(REPEATED.responses))
  onTestFinished(server.close)
  configureDsh(box, { url: server.url, plugin })
  writeWireFiles(box)
  const web = await openDshWeb(box, install)
  onTestFinished(web.close)
  await web.startConversation()
  await web.send(PROMPT, PROMPT)
  await waitFor('the three results', () => serverView(server.requests).ids.length === 3)
  await web.reload()
  await web.openConversation()
  return web
}

test('without the plugin, the web UI cannot load the history', async () => {
  const web = await reloadedConversation(stockDsh(), false)
  expect(await web.waitForText(FAULT)).toContain('Failed to load history')
})

test('with the plugin, the whole history is there after a reload', async () => {
  const web = await reloadedConversation(copyDsh(), true)
  const text = await web.waitForText('Finished.')
  expect(text).toMatch(/Read the three files\..*a\.txt.*b\.txt.*c\.txt.*Finished\./s)
  expect(text).not.toContain(FAULT)
})
