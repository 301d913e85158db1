/**
 * Rewrites the fingerprints of the hosts' stock sentences, or only those of the folders that are named.
 * The budget drops a stock sentence in favour of a brief, so each new one is printed for review. None is stored.
 */
import { writeFileSync } from 'node:fs'
import { recognitionOf } from '../../plugin/budget/preamble/recognition.ts'
import { fingerprint } from '../../plugin/budget/preamble/sentences.ts'
import { printable } from '../../plugin/errors.ts'
import { removeSandboxes } from './sandbox.ts'
import { captureStock, recordOf, STOCK } from './stock.ts'
import records from './stock-records.json' with { type: 'json' }

async function refresh(folder: string) {
  const { profile, runs } = STOCK[folder]
  const before = profile.stockSentences()
  const found = new Set<string>()
  const requests = new Map()
  for (const [label, run] of Object.entries(runs)) {
    const { request, sentences } = await captureStock(profile, run).finally(removeSandboxes)
    requests.set(label, request)
    console.log(`\n${profile.name} ${label}`)
    for (const sentence of sentences) {
      const print = fingerprint(sentence)
      if (!before.has(print) && !found.has(print)) console.log(`  + ${printable(sentence)}`)
      found.add(print)
    }
  }

  const sorted = [...found].sort()
  writeFileSync(
    `plugin/hosts/${folder}/stock-sentences.json`,
    `${JSON.stringify(sorted.join(' '))}\n`,
  )
  records[folder] = recordOf(STOCK[folder], sorted)
  writeFileSync('test/support/stock-records.json', `${JSON.stringify(records, null, 2)}\n`)

  const [added, gone] = [
    sorted.filter((print) => !before.has(print)),
    [...before].filter((print) => !found.has(print)),
  ]
  console.log(
    `\n${profile.name}: ${found.size} sentences, ${added.length} new, ${gone.length} gone.`,
  )
  for (const [label, request] of requests) {
    const { promptShare, knownTools, tools } = recognitionOf(
      { ...profile, stockSentences: () => found },
      request,
    )
    console.log(
      `  ${label}: ${Math.round(promptShare * 100)}% of the prompt, ${knownTools} of ${tools} tools`,
    )
  }
}

const named = process.argv.slice(2)
const unknown = named.find((folder) => !Object.hasOwn(STOCK, folder))
if (unknown)
  throw new Error(`There is no host "${unknown}". Name any of: ${Object.keys(STOCK).join(', ')}.`)
for (const folder of named.length ? named : Object.keys(STOCK)) await refresh(folder)
console.log(
  '\nCheck that the briefs keep each new rule that protects the user. Then run "npm run format" and "npm run bundle".',
)
