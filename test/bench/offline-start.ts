/** How long one OpenCode run takes with no registry: stock, with the plugin named in its config, and after set-up. */
import { cpSync } from 'node:fs'
import { delimiter, dirname, join } from 'node:path'
import { say, startScriptedServer } from '../../scripts/demo/scripted-server.ts'
import { startDeadRegistry } from '../e2e/install/registry.ts'
import { configureOpenCode, OPENCODE_VERSIONS, openCodeBinary } from '../support/opencode.ts'
import { createSandbox, removeSandboxes } from '../support/sandbox.ts'
import { median } from './table.ts'

const LIMIT_SECONDS = 90
const RUNS = 5

/** OpenCode lies where its own installer puts it, and the project has a config folder of its own. */
async function secondsToRun(version: string, route: string, env: object) {
  const box = createSandbox()
  const program = join(box.home, '.opencode/bin/opencode')
  cpSync(openCodeBinary(version), program)
  box.env.PATH = dirname(program) + delimiter + box.env.PATH
  box.write('.opencode/command/hello.md', 'Say hello.')
  const server = await startScriptedServer(() => say('Done.'))
  configureOpenCode(box, { url: server.url, plugin: route === 'config entry' })
  if (route === 'set-up') await box.cli(['setup', '--host', 'opencode'])
  const times = []
  // A stall is a fixed wait, so once is enough to time it.
  while (times.length < RUNS && !times.some((seconds) => seconds > 10)) {
    const start = performance.now()
    await box.run(program, ['run', 'Hello.'], { env, timeout: LIMIT_SECONDS * 1000 })
    times.push((performance.now() - start) / 1000)
  }
  await server.close()
  removeSandboxes()
  return server.requests.length > 0 ? median(times).toFixed(1) : `no request in ${LIMIT_SECONDS}`
}

console.log(
  `Seconds for "opencode run" while offline; median of ${RUNS}, or one run if it takes over 10\n`,
)
console.log('| OpenCode | The registry | Stock | Plugin named in the config | After set-up |')
console.log('|---|---|---:|---:|---:|')
for (const behaviour of ['fails at once', 'never answers'] as const) {
  const registry = await startDeadRegistry(behaviour)
  for (const version of OPENCODE_VERSIONS) {
    const cells = [version, behaviour]
    for (const route of ['stock', 'config entry', 'set-up'])
      cells.push(await secondsToRun(version, route, registry.env))
    console.log(`| ${cells.join(' | ')} |`)
  }
  registry.close()
}
