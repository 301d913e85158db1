/** Times `--help`, `status`, `patch` and `restore` as whole processes, against a bare `node -e 0`. */
import { join } from 'node:path'
import { packageRoot } from '../../plugin/package.ts'
import { put, putDsh, putPiAi, read } from '../support/adapter.ts'
import { adapterOf, copyDsh, stockDsh } from '../support/dsh.ts'
import { createSandbox, removeSandboxes } from '../support/sandbox.ts'
import { median } from './table.ts'

const ROUNDS = 15
const INSTALLS = 20
const ORIGINAL = read(adapterOf(stockDsh()))

/** Extra certificates slow every start of Node, which would flatter the ratios. */
const node = (box, args, PATH = '') =>
  box.run(process.execPath, args, { env: { PATH, NODE_EXTRA_CA_CERTS: undefined } })
const CLI = join(packageRoot, 'dist/cli.js')

/** In this order, each round ends as it began. The pattern proves that the command did its work. */
const COMMANDS = [
  ['`status`, not patched', 'status', /: not patched/],
  ['`patch`', 'patch', /^Patched/],
  ['`status`, patched', 'status', /: patched/],
  ['`patch`, already patched', 'patch', /^Already patched/],
  ['`restore`', 'restore', /^Restored/],
]

function onPath(box) {
  const path = join(copyDsh(), 'node_modules/.bin')
  return (command) => node(box, [CLI, command], path)
}

function inNpxCache(box) {
  for (let nth = 0; nth < INSTALLS; nth++)
    put(putDsh(join(box.home, '.npm/_npx', `${nth}`)).adapter, ORIGINAL)
  return (command) => node(box, [CLI, command])
}

/** The real adapter, followed by copies of its code that hold no anchor. */
function grownTo(bytes) {
  const filler = `\n{${ORIGINAL.replace(/^import .*|^export |(?<=for )await |\.completions(?=\.create)/gm, '')}\n}`
  const text = ORIGINAL + filler.repeat(Math.floor((bytes - ORIGINAL.length) / filler.length))
  return (box) => {
    const file = putPiAi(box.root, { text })
    return (command) => node(box, [CLI, command, '--adapter', file])
  }
}

/** Rows take turns, so that a change in the machine's load falls on all alike. */
async function medians(rows) {
  const times = rows.map(() => [])
  for (let round = 0; round < ROUNDS; round++) {
    for (const [nth, { run, expected }] of rows.entries()) {
      const start = performance.now()
      const { code, stdout, stderr } = await run()
      times[nth].push(performance.now() - start)
      if (code !== 0 || !expected.test(stdout))
        throw new Error(`Expected ${expected}, got: ${stdout}${stderr}`)
    }
  }
  return times.map(median)
}

try {
  const box = createSandbox()
  const inputs = {
    'one DSH on PATH': onPath,
    [`${INSTALLS} installs in npx's cache`]: inNpxCache,
    'an adapter of 200 KB': grownTo(200_000),
    'an adapter of 2 MB': grownTo(2_000_000),
  }
  const rows = [
    { cells: '`node -e 0` |', run: () => node(box, ['-e', '0']), expected: /^$/ },
    { cells: '`--help` |', run: () => node(box, [CLI, '--help']), expected: /^Usage/ },
    ...Object.entries(inputs).flatMap(([input, prepare]) => {
      const cli = prepare(createSandbox())
      return COMMANDS.map(([label, command, expected]) => ({
        cells: `${label} | ${input}`,
        run: () => cli(command),
        expected,
      }))
    }),
  ]
  const times = await medians(rows)
  console.log(`Whole processes on Node ${process.versions.node}, median of ${ROUNDS}\n`)
  console.log('| Command | Input | Time | Ratio to `node -e 0` |\n|---|---|---:|---:|')
  for (const [nth, ms] of times.entries()) {
    console.log(`| ${rows[nth].cells} | ${ms.toFixed(0)} ms | ${(ms / times[0]).toFixed(2)} |`)
  }
} finally {
  removeSandboxes()
}
