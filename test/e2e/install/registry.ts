/** An npm registry as an offline machine meets it. */
import { once } from 'node:events'
import { createServer } from 'node:net'

export async function startDeadRegistry() {
  let attempts = 0
  const server = createServer((socket) => {
    attempts++
    socket.on('error', () => {})
    socket.resetAndDestroy()
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  return {
    /** With no cache either, as on a machine that was never online. */
    env: {
      npm_config_registry: `http://127.0.0.1:${server.address().port}`,
      npm_config_cache: undefined,
    },
    attempts: () => attempts,
    close: () => void server.close(),
  }
}
