/** Runs the named benchmarks, or all of them, one at a time and each in a process of its own. */
import { spawnSync } from 'node:child_process'
import { fileURLToPath } from 'node:url'

const ALL = [
  'prefill',
  'hosts',
  'servers',
  'fit',
  'commands',
  'diagnosis',
  'history',
  'offline-start',
]

const named = process.argv.slice(2)
const unknown = named.find((name) => !ALL.includes(name))
if (unknown) {
  console.error(`There is no benchmark "${unknown}". Choose from: ${ALL.join(', ')}.`)
  process.exit(2)
}
for (const name of named.length ? named : ALL) {
  console.log(`\n## ${name}\n`)
  const file = fileURLToPath(new URL(`${name}.ts`, import.meta.url))
  if (spawnSync(process.execPath, [...process.execArgv, file], { stdio: 'inherit' }).status !== 0)
    process.exitCode = 1
}
