/** Preloaded into set-up: kills it just before its nth change on disk. Copying the package counts as a few. */
import fs from 'node:fs'
import { syncBuiltinESMExports } from 'node:module'

let changesLeft = Number(process.env.KILL_AT_CHANGE)

for (const name of ['rename', 'symlink', 'mkdtemp']) {
  const real = fs[`${name}Sync`]
  fs[`${name}Sync`] = (...args) => {
    if (changesLeft-- === 0) process.kill(process.pid, 'SIGKILL')
    return real(...args)
  }
}
syncBuiltinESMExports()
