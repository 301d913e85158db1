import { readdirSync, readFileSync } from 'node:fs'
import { dirname } from 'node:path'
import { expect, test } from 'vitest'
import { repairConversation } from '../../../../../scripts/hosts/dsh/history/conversation.ts'
import { summarize } from '../../../../../scripts/hosts/dsh/history/report.ts'
import { findTargets } from '../../../../../scripts/hosts/dsh/history/targets.ts'
import { brokenText, store } from '../../../../support/conversation.ts'
import { scratchHome } from './scratch.ts'

const allow = () => {}
const read = (file) => readFileSync(file, 'utf8')

test('only the newest file in a folder is repaired, also when an older one is named', async () => {
  const home = scratchHome()
  const old = store(home, 'a', brokenText())
  store(home, 'a', brokenText({ version: 3 }), 'session.v3.jsonl')
  const live = store(home, 'a', brokenText({ version: 4 }), 'session.v4.jsonl')
  for (const name of ['session.v4.jsonl.bak', 'session.v04.jsonl']) store(home, 'a', '', name)
  expect(findTargets([home]).files).toEqual([live])
  expect((await repairConversation(live, allow)).status).toBe('repaired')
  expect(await repairConversation(old, allow)).toMatchObject({
    status: 'refused',
    successor: 'session.v4.jsonl',
  })
  expect(read(old)).toBe(brokenText())
})

test.each([
  ['session.v5.jsonl', 5, /version 5.*Update toolcall-guard/],
  ['session.v10.cbor.zstd', 10, /version 10.*Update toolcall-guard/],
  ['session.v2.jsonl', 2, /version 2.*newest DSH, which converts it/],
  ['session.v4.jsonl', 7, /version 7/],
])('%s of version %i is counted, named and left alone', async (name, version, reason) => {
  const home = scratchHome()
  const old = store(home, 'a', brokenText())
  const file = store(home, 'a', brokenText({ version }), name)
  expect(findTargets([home]).files).toEqual([file])
  const outcome = await repairConversation(file, allow)
  expect(outcome.reason).toMatch(reason)
  expect(summarize('write', 1, [outcome], () => true)).toBe(
    'Checked 1 conversation: 1 in an unknown format.',
  )
  expect([read(old), read(file)]).toEqual([brokenText(), brokenText({ version })])
  expect(readdirSync(dirname(file))).toHaveLength(2)
})
