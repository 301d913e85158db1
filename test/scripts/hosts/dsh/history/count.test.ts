import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import zlib from 'node:zlib'
import { expect, onTestFinished, test } from 'vitest'
import { countBrokenConversations } from '../../../../../scripts/hosts/dsh/history/count.ts'
import { brokenText, healthyText, store } from '../../../../support/conversation.ts'
import { scratchHome } from './scratch.ts'

const AMPLE = 600_000

const skipped = (cause, next = /repair/) => ({
  complete: false,
  skipped: { cause: expect.stringMatching(cause), next: expect.stringMatching(next) },
})

test('only live files count, and an unknown format is counted and named', async () => {
  const home = scratchHome()
  store(home, 'a', brokenText({ version: 3 }), 'session.v3.jsonl')
  store(home, 'b', brokenText())
  store(home, 'b', healthyText({ version: 4 }), 'session.v4.jsonl')
  expect(await countBrokenConversations(home, AMPLE)).toEqual({ broken: 1, complete: true })
  for (const id of ['c', 'd']) store(home, id, '', 'session.v5.jsonl.zstd')
  expect(await countBrokenConversations(home, AMPLE)).toEqual({
    broken: 1,
    ...skipped(/2 conversations were not checked.*version 5/, /Update/),
  })
})

test('a Node without zstd says that it skipped, and gives a command', async () => {
  const original = Object.getOwnPropertyDescriptor(zlib, 'zstdDecompressSync')
  delete zlib.zstdDecompressSync
  onTestFinished(
    () => void (original && Object.defineProperty(zlib, 'zstdDecompressSync', original)),
  )
  const home = scratchHome()
  store(home, 'a', '', 'session.v4.jsonl.zstd')
  expect(await countBrokenConversations(home, AMPLE)).toEqual({
    broken: 0,
    ...skipped(/1 conversation was not checked.*zstd/, /npx .*node@24 .* repair$/),
  })
})

test('broken conversations are counted, and an unreadable one makes the count incomplete', async () => {
  const home = scratchHome()
  store(home, 'b', brokenText())
  store(home, 'c', healthyText())
  expect(await countBrokenConversations(home, AMPLE)).toEqual({ broken: 1, complete: true })
  store(home, 'a', 'not JSON\n')
  expect(await countBrokenConversations(home, AMPLE)).toEqual({
    broken: 1,
    ...skipped(/1 conversation was not readable/),
  })
})

test('counting stops when its time is up', async () => {
  const home = scratchHome()
  store(home, 'a', brokenText())
  expect(await countBrokenConversations(home, 0)).toEqual({ broken: 0, ...skipped(/too many/) })
})

test('counting does not throw for a home that is missing or malformed', async () => {
  const home = scratchHome()
  expect(await countBrokenConversations(join(home, 'missing'))).toEqual({
    broken: 0,
    complete: true,
  })
  for (const name of ['sessions', 'profiles']) writeFileSync(join(home, name), '')
  expect(await countBrokenConversations(home)).toEqual({ broken: 0, ...skipped(/ENOTDIR/) })
})
