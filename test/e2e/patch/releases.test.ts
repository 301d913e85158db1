import { cpSync, readdirSync, symlinkSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest'
import { patchAdapter } from '../../../plugin/patch/apply.ts'
import { backupOf } from '../../../plugin/patch/files.ts'
import { PI_AI } from '../../../plugin/patch/resolve.ts'
import { restoreAdapter } from '../../../plugin/patch/restore.ts'
import { pristineAdapters } from '../../../pristine/download.ts'
import manifest from '../../../pristine/manifest.json' with { type: 'json' }
import { startScriptedServer } from '../../../scripts/demo/scripted-server.ts'
import { putPiAi, read, scratchFolder } from '../../support/adapter.ts'
import { createSandbox } from '../../support/sandbox.ts'
import { npmPackage, program } from '../../support/tools.ts'
import { playResponses, serverView, writeWireFiles } from '../../support/wire-cases.ts'
import { expectRepaired, FEW } from './play.ts'

const WHOLE = [manifest[0], manifest.at(-1)]

let adapters: Map<string, string>
beforeAll(() => {
  adapters = new Map(pristineAdapters(manifest).map((text, i) => [manifest[i].version, text]))
})

async function expectRoundTrip(text: string, version: string) {
  const file = putPiAi(scratchFolder(), { text, version })
  expect(patchAdapter(file)).toMatchObject({ changed: true, notes: [] })
  expect(await createSandbox().run(program('node'), ['--check', file])).toMatchObject({
    code: 0,
    stderr: '',
  })
  const patchedLines = read(file).split('\n')
  expect(text.split('\n').filter((line, i) => line !== patchedLines[i])).toHaveLength(2)
  expect([patchAdapter(file).changed, read(backupOf(file))]).toEqual([false, text])
  expect([restoreAdapter(file), read(file)]).toEqual([true, text])
}

test.each(manifest)('pi-ai $version patches, parses and restores', ({ version }) =>
  expectRoundTrip(adapters.get(version), version),
)

describe.each(WHOLE)('pi-ai $version', ({ version, path }) => {
  test.each([
    ['CRLF line ends', (text) => text.replaceAll('\n', '\r\n')],
    [
      'tabs for indents',
      (text) => text.replace(/^ +/gm, (indent) => '\t'.repeat(indent.length / 4)),
    ],
    ['a BOM', (text) => `\uFEFF${text}`],
  ])('saved with %s patches, parses and restores', (_name, save) =>
    expectRoundTrip(save(adapters.get(version)), version),
  )

  const withoutModuleSyntax = (text) => text.replace(/^import .*|^export /gm, '')
  test.each([
    ['doubled', (text) => `${text}\n${text}`, 'not valid JavaScript'],
    [
      'doubled in a block',
      (text) => `${text}\n{${withoutModuleSyntax(text)}\n}`,
      /"request".* 2 times/,
    ],
    [
      'cut off in the loop',
      (text) => text.slice(0, text.indexOf('for await') + 200),
      'not valid JavaScript',
    ],
    [
      'cut off before the request',
      (text) => text.slice(0, text.indexOf('export const stream')),
      /"request".* 0 times/,
    ],
  ])('%s is refused, and nothing is written', (_name, spoil, cause) => {
    const text = spoil(adapters.get(version))
    const file = putPiAi(scratchFolder(), { text, version })
    expect(() => patchAdapter(file)).toThrow(cause)
    expect([read(file), readdirSync(dirname(file))]).toEqual([text, ['openai-completions.js']])
  })

  describe('installed whole and patched', () => {
    const box = createSandbox()
    const adapter = join(box.root, 'pi-ai', path)
    beforeAll(() => {
      const installed = npmPackage(PI_AI, version)
      cpSync(installed, join(box.root, 'pi-ai'), { recursive: true })
      symlinkSync(join(installed, '../..'), join(box.root, 'node_modules'))
      writeWireFiles(box)
      patchAdapter(adapter)
    })

    test.each(FEW)('$name', async (wireCase) => {
      const server = await startScriptedServer(playResponses(wireCase.responses))
      onTestFinished(server.close)
      const turn = await box.run(program('node'), [
        join(import.meta.dirname, 'pi-ai-turn.mjs'),
        adapter,
        server.url,
      ])
      expect(turn).toMatchObject({ code: 0 })
      const { storedIds, said } = JSON.parse(turn.stdout)
      expectRepaired(
        { ...serverView(server.requests), storedIds, stdout: said, stderr: '' },
        wireCase,
      )
    })
  })
})
