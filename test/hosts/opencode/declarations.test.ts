import { expect, test } from 'vitest'
import {
  shortenDeclarations,
  withoutOwnCatalog,
} from '../../../plugin/hosts/opencode/declarations.ts'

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

test("the whole catalog goes if it holds only OpenCode's own tools, and else none of it", () => {
  const own = '- opencode (1 tool) // Itself.\n  - tools.opencode.models({\n  all?: boolean,\n})\n'
  const systemWith = (groups) =>
    `A prompt.\n# Code Mode\n\nSome words.\n\n## Code Mode tools (for execute)\n\n${groups}${AFTER}`
  const depot = '- depot (1 tool) // Parcels.\n  - tools.depot.count()\n'
  expect(withoutOwnCatalog(systemWith(own))).toBe(`A prompt.\n${AFTER}`)
  expect(withoutOwnCatalog(systemWith(own + depot))).toBeUndefined()
  expect(withoutOwnCatalog(systemWith(depot + own))).toBeUndefined()
})
