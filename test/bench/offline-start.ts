/** How long one OpenCode run takes with no registry: stock, with the plugin named in its config, and after set-up. */
import { cpSync } from 'node:fs'
import { delimiter, dirname, join } from 'node:path'
import { say, startScriptedServer } from '../../scripts/demo/scripted-server.ts'
import { startDeadRegistry } from '../e2e/install/registry.ts'
import {
  configureOpenCode,
  OPENCODE,
  OPENCODE_2,
  openCodeBinary,
  standalone,
} from '../support/opencode.ts'
import { createSandbox, removeSandboxes } from '../support/sandbox.ts'
import { ROUNDS } from './processes.ts'
import { median, table } from './table.ts'

/** A stall takes over a minute, and is not waited out. */
const LIMIT_SECONDS = 15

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
  const hasStalled = () => times.some((seconds) => seconds >= LIMIT_SECONDS)
  while (times.length < ROUNDS && !hasStalled()) {
    const start = performance.now()
    await box.run(program, standalone(version, ['run', 'Hello.']), {
      env,
      timeout: LIMIT_SECONDS * 1000,
    })
    times.push((performance.now() - start) / 1000)
  }
  await server.close()
  removeSandboxes()
  if (hasStalled()) return `over ${LIMIT_SECONDS}`
  if (!server.requests.length) throw new Error(`OpenCode ${version} sent no request (${route})`)
  return median(times).toFixed(1)
}

const row = table('OpenCode', 'Stock, s', 'Named in the config, s', 'After set-up, s')
const registry = await startDeadRegistry()
for (const { version } of [OPENCODE_2, OPENCODE]) {
  const cells = []
  for (const route of ['stock', 'config entry', 'set-up'])
    cells.push(await secondsToRun(version, route, registry.env))
  row(version, ...cells)
}
registry.close()
