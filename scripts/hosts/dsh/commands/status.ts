/** The state of each install's adapter, for `status`. */
import { ownCommand } from '../../../../plugin/command.ts'
import { EARLIER_TOOL } from '../../../../plugin/patch/earlier-tool.ts'
import { type AdapterStatus, adapterStatus } from '../../../../plugin/patch/status.ts'
import type { StatusReport } from '../../host.ts'
import { type AdapterOption, chooseTargets, forEachTarget, NO_INSTALL } from './adapters.ts'

type Report = AdapterStatus & { dshVersion: string | null }

const STATES: Record<AdapterStatus['state'], string> = {
  original: 'not patched',
  patched: 'patched',
  outdated: 'has an older patch',
  'earlier-tool': `edited by ${EARLIER_TOOL}`,
  modified: 'patched, then edited',
  unrecognised: 'not recognised',
}

function linesOf({
  file,
  state,
  dshVersion,
  piAiVersion,
  tested,
  writable,
  problem,
}: Report): string[] {
  const piAi = `pi-ai ${piAiVersion ?? 'of unknown version'}${piAiVersion && !tested ? ' (untested)' : ''}`
  const subject = dshVersion ? `DSH ${dshVersion}, ${piAi}` : piAi
  const isReplaceable = state === 'outdated' || state === 'earlier-tool'
  const next = problem ?? (isReplaceable && `To replace that, run: ${ownCommand()} patch`)
  return [
    `${subject}: ${STATES[state]}${writable ? '' : ' (read-only)'}`,
    `  ${file}`,
    ...(next ? [`  ${next}`] : []),
  ]
}

export function adaptersStatus(options: AdapterOption): StatusReport {
  const targets = chooseTargets(options)
  const adapters: Report[] = []
  forEachTarget(targets, ({ file, dshVersion = null }) =>
    adapters.push({ ...adapterStatus(file), dshVersion }),
  )
  return { lines: targets.length ? adapters.flatMap(linesOf) : [NO_INSTALL], fields: { adapters } }
}
