/** Turns trials into one Markdown table for each host and half. Hosts share the tasks, so they are never pooled. */
import { VERDICTS, type Verdict } from './score.ts'
import type { Trial } from './trials.ts'

const Z_95 = 1.959964
const COLUMNS = [
  'Arm',
  'Window',
  'Whole prompt',
  'Right tool',
  'Valid',
  'Success',
  '95% interval',
  'First token',
]

/** The Wilson score interval, which unlike the normal one holds for few trials and for rates near 0 or 1. */
export function wilson(successes: number, trials: number): [low: number, high: number] {
  const centre = successes + Z_95 ** 2 / 2
  const spread = Z_95 * Math.sqrt((successes * (trials - successes)) / trials + Z_95 ** 2 / 4)
  const scale = trials + Z_95 ** 2
  return [Math.max(0, (centre - spread) / scale), Math.min(1, (centre + spread) / scale)]
}

function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b)
  const middle = (sorted.length - 1) / 2
  return (Number(sorted[Math.floor(middle)]) + Number(sorted[Math.ceil(middle)])) / 2
}

const groups = (trials: Trial[], key: (trial: Trial) => string): [string, Trial[]][] =>
  [...new Set(trials.map(key))].map((name) => [name, trials.filter((trial) => key(trial) === name)])

function row(arm: string, trials: Trial[]): string[] {
  const reached = (stage: Verdict): number =>
    trials.filter(({ verdict }) => VERDICTS.indexOf(verdict) >= VERDICTS.indexOf(stage)).length
  const share = (count: number): string => `${count}/${trials.length}`
  const [low, high] = wilson(reached('success'), trials.length).map((rate) =>
    Math.round(rate * 100),
  )
  const times = trials.flatMap(({ firstTokenSeconds }) => firstTokenSeconds ?? [])
  return [
    arm,
    String(trials[0]?.window),
    trials.some(({ whole }) => whole === undefined)
      ? 'unknown'
      : share(trials.filter(({ whole }) => whole).length),
    share(reached('invalid')),
    share(reached('wrong answer')),
    share(reached('success')),
    `${low}-${high}%`,
    times.length ? `${median(times).toFixed(1)} s (n=${times.length})` : 'not timed',
  ]
}

/** What would make a reader draw the wrong conclusion from the table. */
function cautions(trials: Trial[]): string[] {
  const large = trials.filter(({ arm }) => arm === 'stock, large')
  const checks: [Trial[], string][] = [
    [large.filter(({ whole }) => whole === false), 'Prompts that overflowed the large window too'],
    [
      trials.filter(({ arm, whole }) => arm === 'guarded' && whole === false),
      'Prompts that the plugin did not fit',
    ],
    [trials.filter(({ finish }) => finish === 'length'), 'Replies that reached the token cap'],
    [trials.filter(({ error }) => error), 'Requests that the server failed'],
  ]
  const found = checks.flatMap(([matches, text]) =>
    matches.length ? [`${text}: ${matches.length}.`] : [],
  )
  if (large.some(({ verdict, reply }) => verdict === 'success' && reply?.tool_calls?.length))
    return found
  return [
    'The model made no right call even with the large window, which leaves no baseline for success.',
    ...found,
  ]
}

export function report(trials: Trial[]): string {
  const sections = groups(trials, ({ host, half }) => `${host}, ${half} half`).map(
    ([title, own]) => {
      const rows = [
        COLUMNS,
        COLUMNS.map(() => '---'),
        ...groups(own, ({ arm }) => arm).map((arm) => row(...arm)),
      ]
      const table = rows.map((cells) => `| ${cells.join(' | ')} |`).join('\n')
      return [`## ${title}`, table, ...cautions(own)].join('\n\n')
    },
  )
  return sections.join('\n\n')
}
