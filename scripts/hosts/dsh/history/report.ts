/** The text that `repair` prints. */
import { ownCommand } from '../../../../plugin/command.ts'
import { printable } from '../../../../plugin/errors.ts'
import { localTime } from '../../../shared/terminal.ts'
import type { Outcome } from './conversation.ts'

export type Mode = 'list' | 'write' | 'undo'

const FAULTS_SHOWN = 3
const TALLIED_AS: Record<Outcome['status'], string> = {
  broken: 'broken',
  repaired: 'repaired',
  restored: 'restored',
  refused: 'refused',
  unreadable: 'unreadable',
  'unknown-format': 'in an unknown format',
}

const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`

function describeFaults(faults: NonNullable<Outcome['faults']>): string {
  const shown = faults
    .slice(0, FAULTS_SHOWN)
    .map(({ id, calls }) =>
      id ? `${calls} calls with the ID ${id}` : `${counted(calls, 'call')} with an empty ID`,
    )
  if (faults.length > FAULTS_SHOWN)
    shown.push(counted(faults.length - FAULTS_SHOWN, 'more repeated ID'))
  return shown.join(', ')
}

export function describeOutcome({
  file,
  status,
  id,
  title,
  date,
  faults = [],
  reason,
  successor,
}: Outcome): string {
  const heading = [status, date && localTime(date), title ?? id].filter(Boolean).join('  ')
  const unused = successor && `DSH has converted it to ${successor}, and reads only that.`
  const details = [describeFaults(faults), unused, reason, file].flatMap((line) =>
    line ? [`  ${line}`] : [],
  )
  return [heading, ...details].map(printable).join('\n')
}

/** `isGuarded` tells whether DSH has the plugin or the patch. */
export function summarize(
  mode: Mode,
  scanned: number,
  outcomes: Outcome[],
  isGuarded: () => boolean,
): string {
  const statuses = Object.keys(TALLIED_AS) as Outcome['status'][]
  const count = (wanted: Outcome['status']): number =>
    outcomes.filter(({ status }) => status === wanted).length
  const tally = statuses.filter(count).map((status) => `${count(status)} ${TALLIED_AS[status]}`)
  const nothing = mode === 'undo' ? 'no repair to undo' : 'none is broken'
  const lines = [`Checked ${counted(scanned, 'conversation')}: ${tally.join(', ') || nothing}.`]
  if (count('broken'))
    lines.push('Nothing was written. To repair, stop DSH and run this again with --write.')
  if (count('repaired')) lines.push('Each original is kept beside its file; --undo puts it back.')
  if (count('repaired') && !isGuarded())
    lines.push(`The same server will break them again until you run "${ownCommand()} setup".`)
  return lines.join('\n')
}
