/** Lets one set-up or uninstall run at a time, so that neither loses the other's record. */
import { mkdirSync, readdirSync, writeFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { GuardError } from '../../plugin/errors.ts'
import { isRunning } from '../../plugin/files/atomic.ts'
import { dataFolder } from '../../plugin/paths.ts'
import { missingFolders } from '../shared/receipt.ts'
import { progressLine } from '../shared/terminal.ts'
import { removeTree } from '../shared/trees.ts'

const LONGEST_WAIT_MS = 60_000
const RETRY_MS = 100
const CLAIM = /^setup-(\d+)\.lock$/

const ownClaim = (): string => join(dataFolder(), `setup-${process.pid}.lock`)

/** Each run writes a claim, then looks for others. A killed run's claim counts for nothing. */
function findRival(): string | undefined {
  for (const name of readdirSync(dataFolder())) {
    const pid = Number(CLAIM.exec(name)?.[1])
    if (!pid || pid === process.pid) continue
    if (isRunning(pid)) return join(dataFolder(), name)
    removeTree(join(dataFolder(), name))
  }
  return undefined
}

export const unlock = (): void => removeTree(ownClaim())

/** Returns the folders that it had to make. */
export async function lock(): Promise<string[]> {
  const made: string[] = []
  const progress = progressLine(1000)
  const deadline = performance.now() + LONGEST_WAIT_MS
  for (;;) {
    made.push(...missingFolders(resolve(dataFolder())))
    mkdirSync(dataFolder(), { recursive: true })
    writeFileSync(ownClaim(), '')
    const rival = findRival()
    if (!rival) break
    unlock()
    if (performance.now() > deadline)
      throw new GuardError(
        'Another set-up is still running.',
        `Let it finish. If there is none, delete ${rival}.`,
      )
    progress.show('Waiting for another set-up to finish...')
    // Two runs that keep meeting would both keep giving way.
    await sleep(Math.random() * RETRY_MS)
  }
  progress.clear()
  return made
}
