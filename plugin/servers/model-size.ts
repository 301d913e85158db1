const SIZE = /(?<![a-z\d.])(\d+(?:\.\d+)?)([mb])(?![a-z\d])/gi
const UNITS = { m: 1e6, b: 1e9 }
/** A smaller figure is something else, such as the "1M" of a model with a long window. */
const FEWEST_PARAMETERS = 5e7

/** The parameters that a size or a model's name tells, such as "352.38M" or "qwen3:0.6b". */
export function parametersIn(text: string): number | undefined {
  const counts = [...text.matchAll(SIZE)]
    .map(([, count, unit = '']) => Number(count) * UNITS[unit.toLowerCase() as 'm' | 'b'])
    .filter((count) => count >= FEWEST_PARAMETERS)
  return counts.length ? Math.max(...counts) : undefined
}
