/** Times `toolcall-guard repair` on a large home against a script that only decompresses and parses the same files. */
import { linkSync, mkdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { callTool, say, startScriptedServer } from '../../scripts/demo/scripted-server.ts'
import { configureDsh, runDsh, stockDsh } from '../support/dsh.ts'
import { createSandbox, removeSandboxes } from '../support/sandbox.ts'
import { decompress, storedFiles } from '../support/stored-conversations.ts'
import { program } from '../support/tools.ts'

const CALLS = 10
const ROUNDS = 5

const BASELINE = `
  const fs = require('node:fs')
  const zlib = require('node:zlib')
  const project = process.argv[1] + '/sessions/--project--/'
  for (const id of fs.readdirSync(project)) {
    const bytes = fs.readFileSync(project + id + '/session.jsonl.zstd')
    for (let start = 0; start < bytes.length; ) {
      const { buffer, engine } = zlib.zstdDecompressSync(bytes.subarray(start), { info: true })
      for (const line of buffer.toString().split('\\n')) if (line) JSON.parse(line)
      start += engine.bytesWritten
    }
  }`
const REPORT_MEMORY =
  "process.on('exit', () => console.error('peak', process.resourceUsage().maxRSS))"

/** A healthy conversation, as real DSH stores it. */
async function record(box) {
  box.write(
    'notes.txt',
    Array.from({ length: 60 }, (_, line) => `Line ${line} of an ordinary source file.`).join('\n'),
  )
  const server = await startScriptedServer(({ messages, tools }) => {
    const done = messages.filter(({ role }) => role === 'tool').length
    return tools && done < CALLS
      ? callTool('read', { file_path: 'notes.txt' }, `call_${done}`)
      : say('Done.')
  })
  configureDsh(box, { url: server.url })
  await runDsh(box, stockDsh(), 'Read the notes').finally(server.close)
  return storedFiles(box)[0]
}

function homeWith(box, file, count) {
  const home = join(box.root, `home-${count}`)
  for (let nth = 0; nth < count; nth++) {
    const folder = join(home, 'sessions/--project--', `session-${nth}`)
    mkdirSync(folder, { recursive: true })
    linkSync(file, join(folder, 'session.jsonl.zstd'))
  }
  return home
}

async function timed(run) {
  const start = performance.now()
  const { code, stderr } = await run()
  if (code !== 0) throw new Error(stderr)
  return { ms: performance.now() - start, mib: Number(/peak (\d+)/.exec(stderr)[1]) / 1024 }
}

const median = (runs) => runs.toSorted((a, b) => a.ms - b.ms)[runs.length >> 1]

async function compare(box, home) {
  const options = {
    env: { NODE_OPTIONS: `--import ${pathToFileURL(box.write('memory.mjs', REPORT_MEMORY))}` },
  }
  const [scans, baselines] = [[], []]
  for (let round = 0; round < ROUNDS; round++) {
    scans.push(await timed(() => box.cli(['repair', home], options)))
    baselines.push(await timed(() => box.run(program('node'), ['-e', BASELINE, home], options)))
  }
  return [median(scans), median(baselines)]
}

const box = createSandbox()
try {
  const file = await record(box)
  const kib = Math.round(Buffer.byteLength(decompress(readFileSync(file))) / 1024)
  console.log(
    `Scanning conversations of ${CALLS} calls and ${kib} KiB of text; whole processes, median of ${ROUNDS}\n`,
  )
  console.log(
    '| Conversations | `repair` | Only decompress and parse | Ratio | Peak memory of `repair` |',
  )
  console.log('|---:|---:|---:|---:|---:|')
  for (const count of [1000, 10_000]) {
    const [scan, baseline] = await compare(box, homeWith(box, file, count))
    const seconds = [scan, baseline].map(({ ms }) => `${(ms / 1000).toFixed(2)} s`)
    const cells = [
      count.toLocaleString('en'),
      ...seconds,
      (scan.ms / baseline.ms).toFixed(2),
      `${scan.mib.toFixed(0)} MiB`,
    ]
    console.log(`| ${cells.join(' | ')} |`)
  }
} finally {
  removeSandboxes()
}
