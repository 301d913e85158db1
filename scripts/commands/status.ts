import { EARLIER_TOOL } from '../../plugin/patch/earlier-tool.ts'
import { type AdapterStatus, adapterStatus } from '../../plugin/patch/status.ts'
import {
  type AdapterOption,
  chooseTargets,
  forEachTarget,
  NAME_ADAPTER,
  NO_INSTALL,
  print,
} from './adapters.ts'

type Report = AdapterStatus & { dshVersion: string | null }

const STATES: Record<AdapterStatus['state'], string> = {
  original: 'not patched',
  patched: 'patched',
  outdated: 'has an older patch, which "toolcall-guard patch" replaces',
  'earlier-tool': `edited by ${EARLIER_TOOL}, whose edits "toolcall-guard patch" replaces`,
  modified: 'patched, then edited',
  unrecognised: 'not recognised',
}

function printReport({
  file,
  state,
  dshVersion,
  piAiVersion,
  tested,
  writable,
  problem,
}: Report): void {
  const piAi = `pi-ai ${piAiVersion ?? 'of unknown version'}${piAiVersion && !tested ? ' (untested)' : ''}`
  const subject = dshVersion ? `DSH ${dshVersion}, ${piAi}` : piAi
  print(`${subject}: ${STATES[state]}${writable ? '' : ' (read-only)'}`, `  ${file}`)
  if (problem) print(`  ${problem}`)
}

export function status(options: AdapterOption & { json?: boolean }): void {
  const targets = chooseTargets(options)
  const adapters: Report[] = []
  forEachTarget(targets, ({ file, dshVersion = null }) =>
    adapters.push({ ...adapterStatus(file), dshVersion }),
  )
  if (options.json) console.log(JSON.stringify({ adapters }, null, 2))
  else if (targets.length === 0) print(NO_INSTALL, NAME_ADAPTER)
  else adapters.forEach(printReport)
}
