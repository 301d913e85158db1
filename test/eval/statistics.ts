/** What both reports are made of. */
const Z_95 = 1.959964

/** The Wilson score interval, which unlike the normal one holds for few trials and for rates near 0 or 1. */
export function wilson(successes: number, trials: number): [low: number, high: number] {
  const centre = successes + Z_95 ** 2 / 2
  const spread = Z_95 * Math.sqrt((successes * (trials - successes)) / trials + Z_95 ** 2 / 4)
  const scale = trials + Z_95 ** 2
  return [Math.max(0, (centre - spread) / scale), Math.min(1, (centre + spread) / scale)]
}

export const interval = (successes: number, trials: number): string =>
  `${wilson(successes, trials)
    .map((rate) => Math.round(rate * 100))
    .join('-')}%`

export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b)
  const middle = (sorted.length - 1) / 2
  return (Number(sorted[Math.floor(middle)]) + Number(sorted[Math.ceil(middle)])) / 2
}

export const groups = <Item>(items: Item[], key: (item: Item) => string): [string, Item[]][] =>
  [...new Set(items.map(key))].map((name) => [name, items.filter((item) => key(item) === name)])

export const table = (columns: string[], rows: string[][]): string =>
  [columns, columns.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n')
