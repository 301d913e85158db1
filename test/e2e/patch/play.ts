/** Plays wire cases to real DSH, and judges what came of them. */
import { chmodSync, statSync } from 'node:fs'
import { dirname, join } from 'node:path'
import glob from 'fast-glob'
import { expect } from 'vitest'
import { startScriptedServer } from '../../../scripts/demo/scripted-server.ts'
import { dshEntry } from '../../../scripts/hosts/dsh/demo/scratch-dsh.ts'
import { read } from '../../support/adapter.ts'
import { configureDsh } from '../../support/dsh.ts'
import { createSandbox } from '../../support/sandbox.ts'
import { program } from '../../support/tools.ts'
import { playResponses, serverView, wireCases, writeWireFiles } from '../../support/wire-cases.ts'

export const CASES = wireCases('dsh')
export const caseNamed = (name: string) => CASES.find((one) => one.name === name)
export const REPEATED = caseNamed('repeated-across-responses')

/** One case for each kind of fault. */
export const FEW = [REPEATED, caseNamed('same-id-same-index'), caseNamed('arguments-cut-short')]

/** Root ignores file modes, unless it gives up that power. */
export const OBEYING_MODES =
  process.getuid() === 0 ? ['setpriv', '--bounding-set=-dac_override'] : []

/** Makes a folder read-only, and returns the function that undoes it. */
export function lock(folder: string) {
  chmodSync(folder, 0o555)
  return () => chmodSync(folder, 0o755)
}

/** By its folder, since the file itself is a hard link into the cache. */
export const lockAdapter = (adapter: string) => lock(dirname(adapter))

/**
 * One headless run of an install, or of the single executable. `under` is a command that starts Node, and `node` are
 * Node's own options. `patchesFor` gives entries for cordis.patch.yml from the server's URL.
 */
export async function play(install: string, { responses }, options = {}) {
  const { plugin = false, box = createSandbox(), under = [], node = [], env, version } = options
  const { patchesFor = () => [] } = options
  const server = await startScriptedServer(playResponses(responses))
  try {
    // Uncompressed, so that Node 20 can read what DSH stored.
    const root = join(box.root, `sessions-${crypto.randomUUID()}`)
    const store = { id: 'session-persistence-jsonl', config: { root, compression: 'none' } }
    configureDsh(box, {
      url: server.url,
      plugin,
      version,
      patches: [store, ...patchesFor(server.url)],
    })
    writeWireFiles(box)
    const dsh = statSync(install).isFile()
      ? [install]
      : [program('node'), ...node, dshEntry(install)]
    const [command, ...args] = [...under, ...dsh, '--profile', 'headless', 'Read.']
    const result = await box.run(command, args, { env })
    if (server.requests.length === 0) throw new Error(`DSH sent no request: ${result.stderr}`)
    const rows = glob
      .sync('**/session*.jsonl', { cwd: root, absolute: true })
      .flatMap((file) => read(file).trim().split('\n'))
      .map((line) => JSON.parse(line))
    return {
      ...result,
      ...serverView(server.requests),
      hasPlugin: Boolean(plugin),
      requests: server.requests,
      storedIds: rows.filter(({ type }) => type === 'tool/call').map(({ data }) => data.callId),
      patchLines:
        result.stderr.match(/(?<=^toolcall-guard: )(patched|already patched|skipped) .*/gm) ?? [],
    }
  } finally {
    await server.close()
  }
}

/** Each file was read with its own result, and both sides hold IDs that they can use. */
export function expectRight({ runs, ids, storedIds }, expected) {
  expect(runs).toEqual(expected.runs)
  expect(storedIds).toHaveLength(runs.length)
  for (const list of [ids, storedIds]) expect([...new Set(list)].filter(Boolean)).toEqual(list)
  for (const id of ids) expect(id).toMatch(new RegExp(expected.serverSees ?? '.'))
}

/** Also that the repair ran exactly once, and that the turn went on or the user heard why not. */
export function expectRepaired(outcome, expected) {
  expectRight(outcome, expected)
  for (const id of outcome.storedIds) expect(id).toMatch(/^tg[0-9a-z]{8}_(?!tg)/)
  for (const id of outcome.ids) expect(id).not.toMatch(/^tg/)
  // The plugin asks again for a call that was cut; the patch alone cannot.
  if (expected.runs.length === 0 && !outcome.hasPlugin)
    expect(outcome.stdout + outcome.stderr).toContain('was cut short and did not run')
  else expect(outcome.stdout).toContain('Finished.')
}
