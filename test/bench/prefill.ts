/** The 30-step conversation in real hosts on real Ollama: what the model misses, what it prefills, and the probes. */
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { prefilled, startBed } from '../support/bed.ts'
import { HOSTS } from '../support/hosts.ts'
import { removeSandboxes } from '../support/sandbox.ts'
import { TRAINED_WINDOW } from '../support/tiny-model.ts'
import { codingSteps, faultsIn, work } from '../support/work.ts'
import { table } from './table.ts'

const bed = await startBed(TRAINED_WINDOW)
try {
  const unlimited = new Map()
  const stockRow = table('Stock host, unlimited window', 'First request', 'Prefilled')
  for (const host of HOSTS) {
    const { seen, chats } = await work(bed, host, codingSteps(), { plugin: false })
    unlimited.set(host, {
      prefill: prefilled(seen),
      sizes: chats().map(({ tokens }) => tokens.length),
    })
    stockRow(host.name, chats()[0].tokens.length, prefilled(seen))
  }

  const row = table(
    'Window',
    'Host',
    'Declared',
    'Stock requests too large',
    'Faults',
    'First request',
    'Prefilled',
    'To unlimited',
    'Probes a step',
    'Their ms',
  )
  for (const window of [4096, 8192, 32_768]) {
    await bed.resize(window)
    for (const host of HOSTS) {
      const declared = window === 8192 ? window : undefined
      const { seen, chats, box } = await work(bed, host, codingSteps(), { declared })
      if (chats().length !== 31)
        throw new Error(`${host.name} stopped after ${chats().length} requests`)
      const log = readFileSync(join(box.home, '.local/state/toolcall-guard/requests.jsonl'), 'utf8')
      const later = log
        .trim()
        .split('\n')
        .slice(2)
        .map((line) => JSON.parse(line))
      const mean = (field) => later.reduce((total, entry) => total + entry[field], 0) / later.length
      const { prefill, sizes } = unlimited.get(host)
      row(
        window,
        host.name,
        declared ? 'yes' : 'no',
        sizes.filter((size) => size > window).length,
        faultsIn(seen).length,
        chats()[0].tokens.length,
        prefilled(seen),
        (prefilled(seen) / prefill).toFixed(2),
        mean('probes').toFixed(1),
        Math.round(mean('probeMs')),
      )
    }
  }
} finally {
  await bed.stop()
  removeSandboxes()
}
