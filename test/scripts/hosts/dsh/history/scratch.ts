import { mkdtempSync, realpathSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { onTestFinished } from 'vitest'

/** An empty folder that lasts for one test. */
export function scratchHome() {
  const home = realpathSync(mkdtempSync(join(tmpdir(), 'toolcall-guard-')))
  onTestFinished(() => rmSync(home, { recursive: true, force: true }))
  return home
}
