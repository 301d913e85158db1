/** What `repair` does with zstd frames, damage and kills. It runs the built command on Node 24. */
import { randomBytes } from 'node:crypto'
import { readdirSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { expect, test } from 'vitest'
import { brokenText, store } from '../../support/conversation.ts'
import { configureDsh } from '../../support/dsh.ts'
import { createSandbox } from '../../support/sandbox.ts'
import { decompress, repair, withZstd } from '../../support/stored-conversations.ts'
import released from './released-backup.json' with { type: 'json' }

const NAME = 'session.jsonl.zstd'
const frame = (text) =>
  withZstd(
    '(zlib, text) => zlib.zstdCompressSync(text, { params: { [zlib.constants.ZSTD_c_checksumFlag]: 1 } })',
    text,
  )
const [, header, opening, steps] = /^(.*?\n)(.*?\n)(.*)$/s.exec(brokenText())
const start = Buffer.concat([frame(header), frame(opening)])
const whole = Buffer.concat([start, frame(steps)])
const withoutPrefixes = (text) => text.replace(/tg[0-9a-z]{8}_/g, '')
const preloading = (box, code) => ({
  env: { NODE_OPTIONS: `--import ${pathToFileURL(box.write('preload.mjs', code))}` },
})

test('frames without an ID stay as stored, a torn last one included', async () => {
  const box = createSandbox()
  const last = frame('{"type":"turn/start","seq":99,"data":{"turn":2}}\n')
  const tails = [1, 4, 6, 20, last.length - 2].map((length) => last.subarray(0, length))
  const files = tails.map((tail, index) =>
    store(box.dshHome, `torn${index}`, Buffer.concat([whole, tail]), NAME),
  )
  expect((await repair(box, '--write')).conversations.map(({ status }) => status)).toEqual(
    files.map(() => 'repaired'),
  )
  for (const [index, tail] of tails.entries()) {
    const bytes = readFileSync(files[index])
    expect([bytes.subarray(0, start.length), bytes.subarray(-tail.length)]).toEqual([start, tail])
  }
})

test('calls that DSH would recover from a torn last frame are repaired too', async () => {
  const box = createSandbox()
  // zstd decodes whole blocks of 128 KiB, so the tear has to come after the first.
  const long = JSON.stringify({
    type: 'user/message',
    data: { noise: randomBytes(200_000).toString('hex') },
  })
  const torn = Buffer.concat([start, frame(`${steps}${long}\n`).subarray(0, -1000)])
  const file = store(box.dshHome, 'a', torn, NAME)
  expect((await repair(box, '--write')).conversations[0].status).toBe('repaired')
  expect(withoutPrefixes(decompress(readFileSync(file)))).toBe(brokenText())
  await repair(box, '--undo')
  expect(readFileSync(file).equals(torn)).toBe(true)
})

test('frames are told apart whatever their size and header', async () => {
  const box = createSandbox()
  const filler = (length) => `${'{"type":"filler"}'.padEnd(length - 1)}\n`
  const unsized = withZstd(
    '(zlib, text) => zlib.zstdCompressSync(text, { params: { [zlib.constants.ZSTD_c_contentSizeFlag]: 0 } })',
    filler(300),
  )
  // Node's decoder runs on into the next frame after exactly 16 KiB. The longest has run-length blocks.
  const kept = Buffer.concat([
    start,
    unsized,
    ...[20, 300, 2 ** 14, 2 ** 22].map((length) => frame(filler(length))),
  ])
  const file = store(box.dshHome, 'a', Buffer.concat([kept, frame(steps)]), NAME)
  expect((await repair(box, '--write')).conversations[0].status).toBe('repaired')
  expect(readFileSync(file).subarray(0, kept.length)).toEqual(kept)
})

test('each bad file is left with its cause, and the good one is still repaired', async () => {
  const box = createSandbox()
  const flipped = Buffer.from(whole)
  flipped[flipped.length - 1] ^= 1
  const bad = {
    'frame at byte \\d+ is damaged': flipped,
    'byte 0 is damaged': Buffer.from(brokenText()),
    'more than the header': frame(brokenText()),
    'ends mid-line': Buffer.concat([start, frame('{"type"'), frame(steps)]),
    'more than 256 MiB': Buffer.concat([
      start,
      withZstd('(zlib) => zlib.zstdCompressSync(Buffer.alloc(2 ** 28))', ''),
    ]),
  }
  const files = Object.values(bad).map((bytes, index) =>
    store(box.dshHome, `bad${index}`, bytes, NAME),
  )
  const good = store(box.dshHome, 'good', whole, NAME)
  const { code, conversations } = await repair(box, '--write')
  const outcomeOf = (path) => conversations.find(({ file }) => file === path)
  expect([code, outcomeOf(good).status]).toEqual([1, 'repaired'])
  for (const [index, [cause, bytes]] of Object.entries(bad).entries()) {
    expect(outcomeOf(files[index]).reason).toMatch(new RegExp(cause))
    expect(readFileSync(files[index])).toEqual(bytes)
  }
})

test('a Node without zstd gives a command that brings a newer one', async () => {
  const box = createSandbox()
  store(box.dshHome, 'a', whole, NAME)
  const options = preloading(box, "import zlib from 'node:zlib'; delete zlib.zstdDecompressSync")
  expect(await box.cli(['repair'], options)).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/Node 22\.15.*npx --yes --package node@24 .* repair/s),
  })
})

/** Kills the command just before its nth change to the disk. */
const KILLER = `
  import fs from 'node:fs'
  import { syncBuiltinESMExports } from 'node:module'
  let left = Number(process.env.KILL_AT)
  for (const name of ['writeFileSync', 'fsyncSync', 'renameSync', 'unlinkSync']) {
    const original = fs[name]
    fs[name] = (...args) => (left-- === 0 && process.kill(process.pid, 'SIGKILL'), original(...args))
  }
  syncBuiltinESMExports()`

test.each(['--write', '--undo'])(
  'a kill at any point of %s leaves the old file or the new one',
  async (flag) => {
    const box = createSandbox()
    const { env } = preloading(box, KILLER)
    const seen = new Set()
    let finished = false
    for (let point = 0; point < 30 && !finished; point++) {
      const file = store(join(box.root, `home${point}`), 'a', whole, NAME)
      if (flag === '--undo') await repair(box, '--write', file)
      finished =
        (await box.cli(['repair', flag, file], { env: { ...env, KILL_AT: String(point) } }))
          .code === 0

      const isOriginal = readFileSync(file).equals(whole)
      if (!finished) seen.add(isOriginal)
      if (!isOriginal) {
        const text = decompress(readFileSync(file))
        expect(text).not.toContain('"callId":"call_0"')
        expect(withoutPrefixes(text)).toBe(brokenText())
      }
      // Whatever the kill left, the next runs carry on from it and tidy up.
      await repair(box, '--write', file)
      await repair(box, '--undo', file)
      expect([readFileSync(file), readdirSync(dirname(file))]).toEqual([whole, [NAME]])
    }
    expect([finished, seen.size]).toEqual([true, 2])
  },
)

test('--write advises set-up only while DSH lacks the plugin', async () => {
  const box = createSandbox()
  const advice = async (plugin) => {
    configureDsh(box, { url: 'http://127.0.0.1:9/v1', plugin })
    store(box.dshHome, 'a', whole, NAME)
    const { stdout } = await box.cli(['repair', '--write'])
    expect(stdout).toContain('1 repaired')
    return stdout.includes(' setup')
  }
  expect([await advice(false), await advice(true)]).toEqual([true, false])
})

test('a backup that 0.1.0 of this package wrote is put back, also after DSH has converted the file', async () => {
  const box = createSandbox()
  for (const id of ['a', 'converted'])
    for (const [name, text] of Object.entries(released)) store(box.dshHome, id, text, name)
  const live = store(box.dshHome, 'converted', brokenText({ version: 4 }), 'session.v4.jsonl')
  const [, original] = Object.entries(released).find(([name]) => name.endsWith('.bak'))

  const { code, conversations } = await repair(box, '--undo')
  expect(code).toBe(0)
  expect(conversations.map(({ status, successor }) => [status, successor])).toEqual([
    ['restored', undefined],
    ['restored', 'session.v4.jsonl'],
  ])
  for (const { file } of conversations) expect(readFileSync(file, 'utf8')).toBe(original)
  expect(readFileSync(live, 'utf8')).toBe(brokenText({ version: 4 }))
})
