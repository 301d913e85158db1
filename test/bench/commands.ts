/** Times `setup`, `status`, `patch` and `restore`. */
import { join } from 'node:path'
import { machineFor } from '../e2e/diagnosis/machine.ts'
import { put, putDsh, putPiAi, read } from '../support/adapter.ts'
import { healthyText, store } from '../support/conversation.ts'
import { adapterOf, stockDsh } from '../support/dsh.ts'
import { OPENCODE_2 } from '../support/opencode.ts'
import { configurePi } from '../support/pi.ts'
import { createSandbox, removeSandboxes } from '../support/sandbox.ts'
import { commandTable } from './processes.ts'

const INSTALLS = 20
const CONVERSATIONS = 1000
const ORIGINAL = read(adapterOf(stockDsh()))
/** No command here asks a server. */
const SERVER = 'http://127.0.0.1:9/v1'

function threeHosts() {
  const box = machineFor(SERVER, 'tiny', { plugin: false, openCode: OPENCODE_2.version })
  configurePi(box, { url: SERVER })
  return box
}

function longUsed() {
  const box = threeHosts()
  for (let nth = 0; nth < INSTALLS; nth++)
    put(putDsh(join(box.home, '.npm/_npx', `${nth}`)).adapter, ORIGINAL)
  for (let nth = 0; nth < CONVERSATIONS; nth++) store(box.dshHome, `session-${nth}`, healthyText())
  return box
}

/** The real adapter, followed by copies of its code that hold no anchor. It is no known release, so it is parsed. */
function adapterOfSize(name: string, bytes: number) {
  const filler = `\n{${ORIGINAL.replace(/^import .*|^export |(?<=for )await |\.completions(?=\.create)/gm, '')}\n}`
  const text = ORIGINAL + filler.repeat(Math.floor((bytes - ORIGINAL.length) / filler.length))
  const box = createSandbox()
  return { name, box, args: ['--adapter', putPiAi(box.root, { text })] }
}

try {
  const compare = commandTable()
  await compare(
    { name: 'Three hosts', box: threeHosts() },
    { name: `Also ${INSTALLS} DSH installs, 1,000 conversations`, box: longUsed() },
    ['--help', /^Usage/],
    ['setup', /pi: registered/],
    ['status', /: not patched/],
    ['patch', /^Patched/],
    ['restore', /^Restored/],
    ['setup --uninstall', /pi: removed/],
  )
  await compare(
    adapterOfSize('An unknown adapter, 200 KB', 200_000),
    adapterOfSize('2 MB', 2_000_000),
    ['patch', /^Patched/],
    ['restore', /^Restored/],
  )
} finally {
  removeSandboxes()
}
