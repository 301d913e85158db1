export const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1]

/** Prints the head of a Markdown table, and returns what prints a row. */
export function table(...columns: string[]) {
  const row = (...cells) =>
    console.log(
      `| ${cells.map((cell) => (typeof cell === 'number' ? cell.toLocaleString('en-US') : cell)).join(' | ')} |`,
    )
  console.log()
  row(...columns)
  console.log(`|${'---|'.repeat(columns.length)}`)
  return row
}
