/** `doctor` foretells a refusal from the user's instructions, and the real hosts bear it out. */
import { mkdirSync, symlinkSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { dshEntry } from '../../../scripts/hosts/dsh/demo/scratch-dsh.ts'
import { hostNamed } from '../../../scripts/hosts/index.ts'
import { lines } from '../../servers/requests.ts'
import { tokenize } from '../../support/bed.ts'
import { DSH, stockDsh } from '../../support/dsh.ts'
import { DSH_02 } from '../../support/dsh-install.ts'
import { OPENCODE, OPENCODE_2, openCodeBinary } from '../../support/opencode.ts'
import { PI } from '../../support/pi.ts'
import { createSandbox } from '../../support/sandbox.ts'
import { startOllama } from '../../support/servers.ts'
import { doctor } from '../diagnosis/machine.ts'

const WINDOW = 4096
const RESERVE = 512

let ollama: Awaited<ReturnType<typeof startOllama>>
beforeAll(async () => {
  ollama = await startOllama(WINDOW)
})
afterAll(() => ollama?.stop())

test.each([
  ['dsh', DSH_02, DSH, () => dshEntry(stockDsh())],
  ['opencode', '2.2.5', OPENCODE_2, openCodeBinary],
  ['opencode', '1.19.6', OPENCODE, openCodeBinary],
  ['pi', '1.12.0', PI, undefined],
])('%s %s is refused just when doctor says so', async (name, version, host, program) => {
  const room = WINDOW - RESERVE - hostNamed(name).advice.leastFirstRequest(version)
  const perLine = tokenize(lines(100)).length / 100
  for (const [tokens, isRefused] of [
    [room + 250, true],
    [room - 250, false],
  ]) {
    const box = createSandbox()
    if (program) {
      mkdirSync(join(box.root, 'bin'))
      symlinkSync(program(version), join(box.root, 'bin', name))
      box.env.PATH = join(box.root, 'bin') + delimiter + box.env.PATH
    }
    box.write('AGENTS.md', lines(Math.round(tokens / perLine)))
    const run = host.configure(box, { url: ollama.url })
    const [finding] = (await doctor(box)).of('first-request')
    expect(finding.verdict).toBe(isRefused ? 'fail' : 'warn')
    if (isRefused) expect(finding.message).toMatch(/would be refused.*AGENTS\.md/)
    const { stdout, stderr } = await run('Say hello.')
    expect((stdout + stderr).includes('nothing was sent')).toBe(isRefused)
  }
})
