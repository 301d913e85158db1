import * as fs from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { patchAdapter } from '../../plugin/patch/apply.ts'
import { backupOf, replaceAdapter } from '../../plugin/patch/files.ts'
import { restoreAdapter } from '../../plugin/patch/restore.ts'
import { adapterStatus } from '../../plugin/patch/status.ts'
import { transform } from '../../plugin/patch/transform.ts'
import { ADAPTER, put, putPiAi, read, scratchFolder, withEarlierEdits } from '../support/adapter.ts'

const UPGRADED = ADAPTER.replace('return ids', 'return [...ids]')
const adapter = (options = {}) => putPiAi(scratchFolder(), options)
const stateOf = (file) => adapterStatus(file).state
const neighbours = (file) => fs.readdirSync(dirname(file)).filter((name) => name !== basename(file))

describe('patching', () => {
  test('keeps the original as a backup, and a second run writes nothing', () => {
    const file = adapter()
    expect(stateOf(file)).toBe('original')
    expect(patchAdapter(file)).toMatchObject({ changed: true, notes: [] })
    expect(read(backupOf(file))).toBe(ADAPTER)
    const { ino } = fs.statSync(file)
    expect(patchAdapter(file).changed).toBe(false)
    expect([fs.statSync(file).ino, stateOf(file)]).toEqual([ino, 'patched'])
  })

  test('writes nothing in a dry run', () => {
    const file = adapter()
    expect(patchAdapter(file, { dryRun: true }).after).toContain('__toolcallGuard.stream(')
    expect([read(file), neighbours(file)]).toEqual([ADAPTER, []])
  })

  test('keeps the mode and the owner', () => {
    const file = adapter()
    fs.chmodSync(file, 0o766)
    if (process.getuid?.() === 0) fs.chownSync(file, 1234, 1235)
    const { mode, uid, gid } = fs.statSync(file)
    patchAdapter(file)
    expect(fs.statSync(file)).toMatchObject({ mode, uid, gid })
  })

  test('never writes through a hard link, of the adapter or of the backup', () => {
    const file = adapter()
    const store = scratchFolder()
    fs.linkSync(file, join(store, 'adapter'))
    fs.linkSync(put(join(store, 'backup'), 'older'), backupOf(file))
    patchAdapter(file)
    expect([read(join(store, 'adapter')), read(join(store, 'backup'))]).toEqual([ADAPTER, 'older'])
  })

  test('follows a symbolic link and leaves it a link', () => {
    const file = adapter()
    const alias = join(scratchFolder(), 'alias.js')
    fs.symlinkSync(file, alias)
    patchAdapter(alias)
    expect([stateOf(file), fs.lstatSync(alias).isSymbolicLink()]).toEqual(['patched', true])
  })

  test('replaces an older patch, with the same result as on a clean file', () => {
    const file = adapter({ text: transform(ADAPTER, 'var __toolcallGuard = "older"') })
    expect(stateOf(file)).toBe('outdated')
    expect(patchAdapter(file).notes).toEqual(['This replaces an older patch.'])
    expect([read(file), read(backupOf(file))]).toEqual([patchAdapter(adapter()).after, ADAPTER])
  })

  test.each([
    ['99.0.0', 'newer than'],
    ['0.9.0', 'older than'],
    ['0.82.1-beta.1', 'not among'],
    ['nightly', 'not among'],
  ])('goes ahead on the untested pi-ai %s, with a note', (version, place) => {
    const file = adapter({ version })
    expect(patchAdapter(file).notes).toEqual([
      expect.stringContaining(`${version} is ${place} the tested releases`),
    ])
    expect(adapterStatus(file)).toMatchObject({
      state: 'patched',
      tested: false,
      piAiVersion: version,
    })
  })

  test.each([
    ['lacks an anchor', 'export {}', 'occurs 0 times'],
    ['is UTF-16', Buffer.from(`\uFEFF${ADAPTER}`, 'utf16le'), 'not UTF-8'],
    ['is too large', ' '.repeat(3_000_000), 'at most 2 MiB'],
  ])('writes nothing if the file %s', (_name, text, cause) => {
    const file = adapter({ text })
    expect(() => patchAdapter(file)).toThrow(cause)
    expect([fs.readFileSync(file).equals(Buffer.from(text)), neighbours(file)]).toEqual([true, []])
  })

  test('does not overwrite an upgrade that lands while it runs', () => {
    const file = adapter({ text: UPGRADED })
    expect(() => replaceAdapter(file, ADAPTER, 'patched')).toThrow('Another program changed')
    expect([read(file), neighbours(file)]).toEqual([UPGRADED, []])
  })
})

describe('restoring', () => {
  test.each([
    ['intact', () => {}],
    ['missing', (backup) => fs.rmSync(backup)],
    ['of another file', (backup) => put(backup, UPGRADED)],
  ])('gives back the original and leaves nothing, when the backup is %s', (_name, spoil) => {
    const file = adapter()
    patchAdapter(file)
    spoil(backupOf(file))
    expect(restoreAdapter(file)).toBe(true)
    expect([read(file), neighbours(file)]).toEqual([ADAPTER, []])
  })

  test('never puts a stale backup over an upgrade', () => {
    const file = adapter()
    patchAdapter(file)
    put(file, UPGRADED)
    expect(restoreAdapter(file)).toBe(false)
    expect([read(file), neighbours(file)]).toEqual([UPGRADED, []])
  })

  test('keeps the backup of an adapter that is broken', () => {
    const file = adapter()
    patchAdapter(file)
    put(file, 'export function (')
    expect(restoreAdapter(file)).toBe(false)
    expect(read(backupOf(file))).toBe(ADAPTER)
  })

  test('refuses, as patching does, to drop edits that were made after the patch', () => {
    const file = adapter()
    const edited = patchAdapter(file).after.replace('return ids', 'return ids.sort()')
    put(file, edited)
    for (const act of [restoreAdapter, patchAdapter])
      expect(() => act(file)).toThrow('edited after it was patched')
    expect([read(file), stateOf(file), read(backupOf(file))]).toEqual([edited, 'modified', ADAPTER])
  })
})

describe('an adapter that dsh-ollama-call-id-auto has edited', () => {
  function edited(backup, text = withEarlierEdits(backup)) {
    const file = adapter({ text })
    if (backup) put(`${file}.dsh-call-id.bak`, backup)
    return file
  }

  test.each([
    ['the original', () => edited(ADAPTER)],
    ['our patch', () => edited(patchAdapter(adapter()).after)],
    [
      'the original, and the edit was saved by PowerShell',
      () =>
        edited(
          ADAPTER,
          `\uFEFF${withEarlierEdits(ADAPTER).replace('适配器', '???').replaceAll('\n', '\r\n')}\r\n`,
        ),
    ],
  ])('is taken over when its backup holds %s', (_name, prepare) => {
    const file = prepare()
    expect(stateOf(file)).toBe('earlier-tool')
    expect(patchAdapter(file).notes.join()).toContain('dsh-ollama-call-id-auto. Remove that plugin')
    expect(read(file)).toBe(patchAdapter(adapter()).after)
    restoreAdapter(file)
    expect(read(file)).toBe(ADAPTER)
  })

  test.each([
    ['is missing', undefined],
    ['is of another file', ADAPTER],
  ])('is left alone when its backup %s', (cause, backup) => {
    const file = edited(backup, withEarlierEdits(UPGRADED))
    expect(() => patchAdapter(file)).toThrow(`its backup ${cause}`)
    expect(read(file)).toBe(withEarlierEdits(UPGRADED))
  })

  test('is not ours to restore', () => {
    const file = edited(ADAPTER)
    expect(restoreAdapter(file)).toBe(false)
    expect(read(file)).toBe(withEarlierEdits(ADAPTER))
  })
})
