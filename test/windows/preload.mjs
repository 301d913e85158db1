/** Preloaded into every Node under Wine. */
import fs from 'node:fs'
import { syncBuiltinESMExports } from 'node:module'
import { Socket } from 'node:net'

// Wine 8 lacks the socket option TCP_KEEPIDLE, so every fetch would fail as it connects.
Socket.prototype.setKeepAlive = function () {
  return this
}

// Node 24 does not start here, so this plays its fault on Windows (nodejs/node#61067).
const { rmSync } = fs
fs.rmSync = (path, options) => {
  if (/^\p{ASCII}*$/u.test(path)) rmSync(path, options)
}
syncBuiltinESMExports()
