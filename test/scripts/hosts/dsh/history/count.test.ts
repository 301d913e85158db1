import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { countBrokenConversations } from '../../../../../scripts/hosts/dsh/history/count.ts'
import { brokenText, healthyText, store } from '../../../../support/conversation.ts'
import { scratchHome } from './scratch.ts'

const AMPLE = 600_000

test('broken conversations are counted, and an unreadable one makes the count incomplete', async () => {
  const home = scratchHome()
  store(home, 'b', brokenText())
  store(home, 'c', healthyText())
  expect(await countBrokenConversations(home, AMPLE)).toEqual({ broken: 1, complete: true })
  store(home, 'a', 'not zstd', 'session.jsonl.zstd')
  expect(await countBrokenConversations(home, AMPLE)).toEqual({ broken: 1, complete: false })
})

test('counting stops when its time is up', async () => {
  const home = scratchHome()
  store(home, 'a', brokenText())
  expect(await countBrokenConversations(home, 0)).toEqual({ broken: 0, complete: false })
})

test('counting does not throw for a home that is missing or malformed', async () => {
  const home = scratchHome()
  expect(await countBrokenConversations(join(home, 'missing'))).toEqual({
    broken: 0,
    complete: true,
  })
  for (const name of ['sessions', 'profiles']) writeFileSync(join(home, name), '')
  expect(await countBrokenConversations(home)).toEqual({ broken: 0, complete: false })
})
