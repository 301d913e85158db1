/** Breaks conversations with the newest stock DSH, repairs them, and continues them in its web UI. */
import { afterAll, beforeAll, expect, test } from 'vitest'
import { say } from '../../../scripts/demo/scripted-server.ts'
import { whileLocked } from '../../../scripts/hosts/dsh/history/lock.ts'
import { copyDsh, DSH_02, stockDsh } from '../../support/dsh.ts'
import { waitFor } from '../../support/sandbox.ts'
import { repair, storedFiles } from '../../support/stored-conversations.ts'
import { delegate, repairedText, startHome } from './home.ts'

const BROKEN = ['repeated', 'parallel', 'code', 'shell', 'compacted', 'delegating', 'killed'].map(
  (name) => `task-${name}`,
)
/** With the subagent, the fork and its parent. */
const BROKEN_FILES = BROKEN.length + 3

let home: Awaited<ReturnType<typeof startHome>>
let originals: Buffer[]

beforeAll(async () => {
  home = await startHome()
  await home.perform(DSH_02, [...BROKEN, 'task-healthy', 'task-forking'])
})
afterAll(() => home.close())

test('repair does not write while DSH runs, and sees its lock', async () => {
  const { box, tasks, storedText } = home
  await home.inWebUi(stockDsh(), async (ui) => {
    // A fork starts with a copy of its parent's turns, so this one inherits a call_0.
    await ui.openConversation('task-forking')
    await ui.waitForText('Finished task-forking')
    tasks['task-forking'].push(delegate('subagent_fork', 'task-branch'), say('Back in the parent.'))
    await ui.send('Fork now', 'Back in the parent.')
    await waitFor('the fork to be stored', () =>
      /Finished task-branch.*"turn\/end"/s.test(storedText('task-forking')),
    )
    // Continuing a conversation that was cut off makes DSH close its open call.
    await ui.openConversation(/task-killed|Untitled/)
    await ui.send('Go on', 'Finished task-killed')

    const before = storedFiles(box, '*')
    const { code, conversations } = await repair(box, '--write')
    const reasons = conversations.map(({ reason }) => reason).join()
    expect(code).toBe(1)
    expect(reasons).toMatch(/DSH is running as process \d+ and uses this home/)
    expect(reasons).toMatch(/DSH holds the lock/)
    expect(storedFiles(box, '*')).toEqual(before)
  })
  for (const file of storedFiles(box)) expect(whileLocked(file, () => 'free')).toBe('free')
  originals = home.contents()
})

test('repair lists the broken conversations, forks and subagents included, and writes nothing', async () => {
  const { code, stdout } = await home.box.cli(['repair'])
  expect(code).toBe(0)
  expect(stdout).toMatch(
    /^broken {2}\d{4}-\d\d-\d\d \d\d:\d\d {2}task-repeated\n {2}3 calls with the ID call_0\n.*session\.v4\./m,
  )
  expect(stdout).toContain(`conversations: ${BROKEN_FILES} broken.`)
  expect(stdout).not.toContain('task-healthy')
  expect(home.contents()).toEqual(originals)
})

test('--undo brings back every byte', async () => {
  await repair(home.box, '--write')
  expect(home.contents()).not.toEqual(originals)
  expect((await repair(home.box, '--undo')).code).toBe(0)
  expect(home.contents()).toEqual(originals)
})

test('--write changes every ID field and nothing else, and a second run changes nothing', async () => {
  const { code, conversations } = await repair(home.box, '--write')
  expect([code, conversations.length]).toEqual([0, BROKEN_FILES])
  const text = repairedText(conversations)
  for (const kind of [
    'tool-call-chunks',
    'ptc-dispatch',
    'approval/asked',
    'job/settled',
    'assistant/attempt',
    'compaction/summary',
    'session/end-seed',
    'interrupted-tool-result',
  ])
    expect(text.includes(kind), kind).toBe(true)

  const repaired = home.contents()
  expect(await repair(home.box, '--write')).toMatchObject({ code: 0, conversations: [] })
  expect(home.contents()).toEqual(repaired)
})

test('repaired conversations load in the web UI and go on, and the server gets its own IDs', async () => {
  home.configure(DSH_02, true)
  await home.inWebUi(copyDsh(), async (ui) => {
    for (const task of [...BROKEN, 'task-forking']) await home.expectToGoOn(ui, task)
  })
  expect((await repair(home.box)).conversations).toEqual([])
})
