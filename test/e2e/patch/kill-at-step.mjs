/** Preloaded into a command: kills it just before its nth step that changes a file. A write is half done first. */
import fs from 'node:fs'
import { syncBuiltinESMExports } from 'node:module'

let stepsLeft = Number(process.env.KILL_AT_STEP)

for (const name of ['open', 'writeFile', 'fchown', 'fchmod', 'fsync', 'rename', 'unlink']) {
  const real = fs[`${name}Sync`]
  fs[`${name}Sync`] = (...args) => {
    const onlyReads = name === 'open' && (args[1] ?? 'r') === 'r'
    if (!onlyReads && stepsLeft-- === 0) {
      if (name === 'writeFile') real(args[0], args[1].slice(0, args[1].length / 2))
      process.kill(process.pid, 'SIGKILL')
    }
    return real(...args)
  }
}
syncBuiltinESMExports()
