/** One Markdown table for each host and half. Hosts share the tasks, so they are never pooled. */
import { nameOfArm } from '../arms.ts'
import { groups, interval, median, table } from '../statistics.ts'
import { verdictOf } from './failures.ts'
import type { TaskTrial } from './trials.ts'

const COLUMNS = [
  'Arm',
  'Finished',
  '95% interval',
  'Files harmed / edited',
  'Requests',
  'Total time',
  'Outside the model',
  'Median time',
  'Cold prompt',
]

const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0)
const inSeconds = (value: number): string => `${value.toFixed(1)} s`

function row(arm: string, trials: TaskTrial[]): string[] {
  const finished = trials.filter(({ outcome }) => outcome.finished).length
  const count = (files: 'harmed' | 'edited'): number =>
    sum(trials.map(({ outcome }) => outcome[files].length))
  const times = trials.map(({ seconds }) => seconds)
  const coldTimes = trials.flatMap(({ coldSeconds }) => coldSeconds ?? [])
  return [
    arm,
    `${finished}/${trials.length}`,
    interval(finished, trials.length),
    `${count('harmed')}/${count('edited')}`,
    String(sum(trials.map(({ exchanges }) => exchanges.length))),
    inSeconds(sum(times)),
    inSeconds(
      sum(times) - sum(trials.flatMap(({ exchanges }) => exchanges.map(({ seconds }) => seconds))),
    ),
    inSeconds(median(times)),
    coldTimes.length ? inSeconds(median(coldTimes)) : 'failed',
  ]
}

/** The commonest kind first. The held-out half names no task, so that reading the report teaches nothing. */
function failures(arm: string, trials: TaskTrial[]): string[] {
  const kinds = groups(
    trials.filter(({ outcome }) => !outcome.finished),
    verdictOf,
  ).toSorted(([, a], [, b]) => b.length - a.length)
  const parts = kinds.map(([kind, own]) => {
    const names = own.filter(({ half }) => half === 'tuning').map(({ task }) => task)
    return `${kind} ${own.length}${names.length ? ` (${names.join(', ')})` : ''}`
  })
  return parts.length ? [`Failures of ${arm}: ${parts.join('; ')}.`] : []
}

export function reportTasks(trials: TaskTrial[]): string {
  const sections = groups(trials, ({ host, half }) => `${host}, ${half} half`).map(
    ([title, own]) => {
      const arms = groups(own, (trial) => `${nameOfArm(trial)} at ${trial.window}`)
      const rows = arms.map((arm) => row(...arm))
      const notes = arms.flatMap((arm) => failures(...arm))
      return [`## Whole tasks: ${title}`, table(COLUMNS, rows), ...notes].join('\n\n')
    },
  )
  return sections.join('\n\n')
}
