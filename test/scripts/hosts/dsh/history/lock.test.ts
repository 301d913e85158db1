import { spawnSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import {
  repairConversation,
  undoRepair,
} from '../../../../../scripts/hosts/dsh/history/conversation.ts'
import { whileLocked } from '../../../../../scripts/hosts/dsh/history/lock.ts'
import { brokenText, store } from '../../../../support/conversation.ts'
import { scratchHome } from './scratch.ts'

const allow = () => {}

function lockable() {
  const home = scratchHome()
  const lock = store(home, 'a', '', 'session.lock')
  return { lock, file: store(home, 'a', brokenText({ version: 4 }), 'session.v4.jsonl') }
}

describe.runIf(process.platform === 'linux')("DSH's lock", () => {
  test('is held while the file is replaced, and given back', async () => {
    const { file, lock } = lockable()
    const isFree = () => spawnSync('flock', ['-n', lock, 'true']).status === 0
    const seen = []
    expect((await repairConversation(file, () => seen.push(isFree()))).status).toBe('repaired')
    expect([...new Set(seen), isFree()]).toEqual([false, true])
  })

  test('stops an undo while another holds it', async () => {
    const { file } = lockable()
    await repairConversation(file, allow)
    const repaired = readFileSync(file)
    expect(whileLocked(file, () => undoRepair(file, allow)).reason).toMatch('holds the lock')
    expect(readFileSync(file)).toEqual(repaired)
  })
})
