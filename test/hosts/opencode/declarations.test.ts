import { expect, test } from 'vitest'
import { shortenDeclarations } from '../../../plugin/hosts/opencode/declarations.ts'

const BEFORE = 'A prompt.\n\n## Code Mode tools (for `execute`)\n\n- depot (2 tools) // Parcels.\n'
const AFTER = '\nInstructions from: AGENTS.md\n  - tools.mine() // One. Two.\n'

const SYSTEM = `${BEFORE}  - tools.depot["drop-parcel"]({
  /** The number on the label. */
  id: string,
  /**
   * Skips the checks.
   * Only set this when the user has confirmed it.
   */
  force?: boolean,
}): Promise<{
  /** What is left. */
  parcels: Array<string>,
}> // Drop a parcel. See https://example.com // docs. This is irreversible.
  - tools.depot.count(): Promise<number> // Count the parcels. It is quick.
${AFTER}`

const DROP =
  '  - tools.depot["drop-parcel"]({ id: string, /** Only set this when the user has confirmed it. */ force?: boolean })'

test('keeps names, types, the first sentence and what protects the user, and nothing outside changes', () => {
  expect(shortenDeclarations(SYSTEM, 1)).toBe(
    `${BEFORE}${DROP} // Drop a parcel. This is irreversible.\n` +
      `  - tools.depot.count(): Promise<number> // Count the parcels.\n${AFTER}`,
  )
})

test('at its shortest still keeps what protects the user', () => {
  expect(shortenDeclarations(SYSTEM, 0)).toBe(
    `${BEFORE}${DROP} // This is irreversible.\n  - tools.depot.count(): Promise<number>\n${AFTER}`,
  )
})
