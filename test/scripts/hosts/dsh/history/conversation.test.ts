import * as fs from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, test } from 'vitest'
import {
  repairConversation,
  undoRepair,
} from '../../../../../scripts/hosts/dsh/history/conversation.ts'
import { brokenText, healthyText, store } from '../../../../support/conversation.ts'
import { scratchHome } from './scratch.ts'

const allow = () => {}
const MORE = '{"type":"turn/start","seq":99,"data":{"turn":2}}\n'
const read = (file) => fs.readFileSync(file, 'utf8')
const beside = (file) => fs.readdirSync(dirname(file))
const brokenFile = () => store(scratchHome(), 'a', brokenText())

test('listing gives the title, date and fault, and writes nothing', async () => {
  const file = brokenFile()
  expect(await repairConversation(file)).toMatchObject({
    status: 'broken',
    title: 'A title',
    date: expect.stringMatching(/^2027-01-15T08:00/),
    faults: [{ id: 'call_0', calls: 2 }],
  })
  expect([read(file), beside(file)]).toEqual([brokenText(), ['session.jsonl']])
})

test('a healthy file is not rewritten', async () => {
  const file = store(scratchHome(), 'a', healthyText())
  const { ino, mtimeMs } = fs.statSync(file)
  expect(await repairConversation(file, allow)).toBeUndefined()
  expect(fs.statSync(file)).toMatchObject({ ino, mtimeMs })
  expect(beside(file)).toHaveLength(1)
})

test('a repair keeps a backup, the mode and the owner, and a second one does nothing', async () => {
  const file = brokenFile()
  fs.chmodSync(file, 0o640)
  if (process.getuid() === 0) fs.chownSync(file, 1234, 1234)
  const { mode, uid, gid } = fs.statSync(file)
  const { status, backup } = await repairConversation(file, allow)
  expect([status, read(backup)]).toEqual(['repaired', brokenText()])
  for (const path of [file, backup]) expect(fs.statSync(path)).toMatchObject({ mode, uid, gid })
  const repaired = read(file)
  expect(await repairConversation(file, allow)).toBeUndefined()
  expect([read(file), beside(file).length]).toEqual([repaired, 2])
})

test('a linked file is repaired where it lies', async () => {
  const file = brokenFile()
  const link = join(scratchHome(), 'session.jsonl')
  fs.symlinkSync(file, link)
  await repairConversation(link, allow)
  expect(fs.lstatSync(link).isSymbolicLink()).toBe(true)
  expect(await repairConversation(file)).toBeUndefined()
})

test('a file that grows just before the rename keeps what was added', async () => {
  const file = brokenFile()
  const growLate = () =>
    beside(file).some((name) => name.endsWith('.tmp')) && fs.appendFileSync(file, MORE)
  expect((await repairConversation(file, growLate)).reason).toMatch('changed while')
  expect([read(file), beside(file)]).toEqual([brokenText() + MORE, ['session.jsonl']])
})

test('undo restores the original bytes and leaves nothing behind', async () => {
  const file = brokenFile()
  await repairConversation(file, allow)
  expect(undoRepair(file, allow).status).toBe('restored')
  expect([read(file), beside(file)]).toEqual([brokenText(), ['session.jsonl']])
  expect(undoRepair(file, allow)).toBeUndefined()
})

test('undo refuses a conversation that has grown, and names the backup', async () => {
  const file = brokenFile()
  const { backup } = await repairConversation(file, allow)
  fs.appendFileSync(file, MORE)
  const grown = read(file)
  expect(undoRepair(file, allow).reason).toMatch(/has grown.*\.bak/)
  expect([read(file), read(backup)]).toEqual([grown, brokenText()])
})

test('undo refuses a damaged backup', async () => {
  const file = brokenFile()
  const { backup } = await repairConversation(file, allow)
  const repaired = read(file)
  fs.truncateSync(backup, 100)
  expect(undoRepair(file, allow).reason).toMatch(/backup .* is damaged/)
  expect(read(file)).toBe(repaired)
})

test('a conversation that broke again is repaired again, and undo takes back only that repair', async () => {
  const file = brokenFile()
  const first = await repairConversation(file, allow)
  fs.appendFileSync(file, brokenText().replace(/^.*\n/, ''))
  const brokenAgain = read(file)
  expect((await repairConversation(file, allow)).status).toBe('repaired')
  undoRepair(file, allow)
  expect([read(file), read(first.backup)]).toEqual([brokenAgain, brokenText()])
})

test.each(['\n\n', `\0\0\0\n${MORE}`])(
  'the tail %j, which DSH discards, stays and stops no repair',
  async (tail) => {
    const file = store(scratchHome(), 'a', brokenText() + tail)
    expect((await repairConversation(file, allow)).status).toBe('repaired')
    expect(read(file).replace(/tg[0-9a-z]{8}_/g, '')).toBe(brokenText() + tail)
  },
)

test.each([
  ['a byte order mark', `\uFEFF${brokenText()}`, /byte order mark/],
  ['UTF-16', Buffer.from(`\uFEFF${brokenText()}`, 'utf16le'), /Line 1 .* UTF-8/],
  ['a damaged line', brokenText().replace('\n', '\n{"type":\n'), /Line 2 is not a DSH record/],
  [
    'a line that is not an object',
    brokenText().replace('\n', '\nnull\n'),
    /Line 2 is not a DSH record/,
  ],
  ['no header', brokenText().replace(/^.*\n/, ''), /does not start with the header/],
  ['nothing in it', '', /no header line/],
])('a file with %s is left alone, with the cause', async (_, content, reason) => {
  const file = store(scratchHome(), 'a', content)
  const outcome = await repairConversation(file, allow)
  expect(outcome.status).toBe('unreadable')
  expect(outcome.reason).toMatch(reason)
  expect(fs.readFileSync(file)).toEqual(Buffer.from(content))
})

test('a file past the limit is refused without being read', async () => {
  const file = brokenFile()
  fs.truncateSync(file, 2 ** 33)
  expect((await repairConversation(file)).reason).toMatch('more than 256 MiB')
})
