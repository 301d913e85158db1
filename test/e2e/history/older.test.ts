/** The formats of earlier DSH releases, and their conversion by the newest. */
import { readFileSync } from 'node:fs'
import { basename } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { say } from '../../../scripts/demo/scripted-server.ts'
import { copyDsh, DSH_02, DSH_015, DSH_RC8, stockDsh } from '../../support/dsh.ts'
import { repair, storedFiles } from '../../support/stored-conversations.ts'
import { repairedText, startHome } from './home.ts'

async function homeWith(version: string, tasks: string[]) {
  const home = await startHome()
  onTestFinished(home.close)
  await home.perform(version, tasks)
  return home
}

test('DSH 0.1.0 cannot load these conversations until they are repaired', async () => {
  const tasks = ['task-repeated', 'task-empty', 'task-code', 'task-compacted']
  const home = await homeWith(DSH_RC8, tasks)
  await home.inWebUi(stockDsh(DSH_RC8), async (ui) => {
    await ui.openConversation('task-repeated')
    await ui.waitForText(/Failed to load history.*more than one start/)
  })
  const { conversations } = await repair(home.box, '--write')
  expect(conversations.map(({ status }) => status)).toEqual(tasks.map(() => 'repaired'))
  const text = repairedText(conversations)
  for (const kind of ['tool-call-chunks', 'code-dispatch', 'compaction/prune', 'thoughtSignature'])
    expect(text.includes(kind), kind).toBe(true)

  home.configure(DSH_RC8, true)
  await home.inWebUi(copyDsh(DSH_RC8), async (ui) => {
    for (const task of tasks) await home.expectToGoOn(ui, task)
  })
})

test('DSH 0.1.5 continues its repaired conversations', async () => {
  const tasks = ['task-repeated', 'task-empty', 'task-code']
  const home = await homeWith(DSH_015, tasks)
  const { conversations } = await repair(home.box, '--write')
  expect(conversations.map(({ file, status }) => `${basename(file)} ${status}`)).toEqual(
    tasks.map(() => 'session.v3.jsonl.zstd repaired'),
  )
  expect(repairedText(conversations)).toContain('ptc-dispatch')

  home.configure(DSH_015, true)
  await home.inWebUi(copyDsh(DSH_015), async (ui) => {
    for (const task of tasks) await home.expectToGoOn(ui, task)
  })
})

test('once DSH has converted a conversation, the new file is repaired and the old one is left', async () => {
  const home = await homeWith(DSH_RC8, ['task-parallel'])
  const [old] = storedFiles(home.box)
  const original = readFileSync(old)
  home.configure(DSH_02)
  await home.inWebUi(stockDsh(), async (ui) => {
    await ui.openConversation()
    await ui.waitForText('Finished task-parallel')
    home.tasks['task-parallel'].push(say('Converted.'))
    await ui.send('Convert', 'Converted.')
  })

  const { conversations } = await repair(home.box, '--write')
  expect(conversations.map(({ file }) => basename(file))).toEqual(['session.v4.jsonl.zstd'])
  repairedText(conversations)
  expect(readFileSync(old)).toEqual(original)

  home.configure(DSH_02, true)
  await home.inWebUi(copyDsh(), (ui) => home.expectToGoOn(ui, 'task-parallel'))
})
