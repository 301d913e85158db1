/** How long one OpenCode run takes with no registry: stock, with the plugin named in its config, and after set-up. */
import { once } from 'node:events'
import { createServer } from 'node:net'
import { say, startScriptedServer } from '../../scripts/demo/scripted-server.ts'
import { configureOpenCode } from '../support/opencode.ts'
import { createSandbox, freePort, removeSandboxes } from '../support/sandbox.ts'
import { OPENCODE_VERSIONS, openCodeBinary } from '../support/tools.ts'

const LIMIT_SECONDS = 90

async function secondsToRun(version: string, route: string, registryPort: number) {
  const box = createSandbox()
  const server = await startScriptedServer(() => say('Done.'))
  const env = { npm_config_registry: `http://127.0.0.1:${registryPort}` }
  const run = () => box.run(openCodeBinary(version), ['run', 'Hello.'], { env, timeout: LIMIT_SECONDS * 1000 })
  configureOpenCode(box, { url: server.url, plugin: route === 'config entry' })
  if (route === 'set-up') await box.cli(['setup', '--host', 'opencode'])
  const start = performance.now()
  await run()
  const seconds = (performance.now() - start) / 1000
  await server.close()
  return server.requests.length > 0 ? seconds.toFixed(1) : `no request in ${seconds.toFixed(0)}`
}

export default async function offlineStart() {
  const silent = createServer((socket) => socket.on('error', () => {}).resume())
  await once(silent.listen(0, '127.0.0.1'), 'listening')
  const registries = { refuses: await freePort(), 'never answers': silent.address().port }
  const rows = []
  for (const version of OPENCODE_VERSIONS) {
    for (const [registry, port] of Object.entries(registries)) {
      const row = { OpenCode: version, registry }
      for (const route of ['stock', 'config entry', 'set-up']) row[route] = await secondsToRun(version, route, port)
      rows.push(row)
    }
  }
  console.log('Seconds for a first "opencode run" while offline')
  console.table(rows)
  silent.close()
  removeSandboxes()
}
