/** Real hosts on PATH, set up for one model of one server. */
import { mkdirSync, symlinkSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { dshEntry } from '../../../scripts/hosts/dsh/demo/scratch-dsh.ts'
import { configureDsh, patchableDsh } from '../../support/dsh.ts'
import {
  configureOpenCode,
  NO_INSTALLS,
  OPENCODE_VERSIONS,
  openCodeBinary,
} from '../../support/opencode.ts'
import { createSandbox } from '../../support/sandbox.ts'

export function machineFor(
  url: string,
  id: string,
  { plugin = true, dsh = patchableDsh(), openCode = OPENCODE_VERSIONS[0] } = {},
) {
  const box = createSandbox()
  const bin = join(box.root, 'bin')
  mkdirSync(bin)
  symlinkSync(dshEntry(dsh), join(bin, 'dsh'))
  symlinkSync(openCodeBinary(openCode), join(bin, 'opencode'))
  Object.assign(box.env, NO_INSTALLS, { PATH: bin + delimiter + box.env.PATH })
  configureDsh(box, { url, plugin, model: { id } })
  configureOpenCode(box, { url, plugin, model: { id } })
  return box
}

export async function doctor(box, ...args: string[]) {
  const { code, stdout, stderr } = await box.cli(['doctor', '--json', ...args])
  const { findings } = JSON.parse(stdout)
  const of = (check: string) => findings.filter((finding) => finding.check === check)
  const faults = findings
    .filter(({ verdict }) => verdict === 'warn' || verdict === 'fail')
    .map(({ verdict, check }) => `${verdict} ${check}`)
  return { code, stderr, of, faults }
}
