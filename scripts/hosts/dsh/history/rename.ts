/** Gives calls new IDs. Only the bytes of the ID fields change; frames without one are kept as stored. */
import { isDeepStrictEqual } from 'node:util'
import { findNodeAtLocation, parseTree } from 'jsonc-parser'
import { GuardError } from '../../../../plugin/errors.ts'
import { MISSING_ID, newPrefix, serverIdOf } from '../../../../plugin/reply/calls/ids.ts'
import type { Call, Path } from './ledger.ts'
import { encodeFrame, framesOf, type Log, type Row, rowsOf } from './log.ts'
import { survey } from './survey.ts'

interface Edit {
  path: Path
  value: string
}

type EditsByLine = Map<number, Edit[]>

function planEdits(calls: Call[]): EditsByLine {
  const plan: EditsByLine = new Map()
  const ids = new Map(
    calls.map((call) => [call, newPrefix() + (serverIdOf(call.id) || MISSING_ID)]),
  )
  const idOf = (call: Call): string => ids.get(call) ?? call.id
  for (const call of calls) {
    for (const { line, path, spell } of call.references) {
      const edits = plan.get(line) ?? []
      edits.push({ path, value: spell(idOf(call), idOf) })
      plan.set(line, edits)
    }
  }
  return plan
}

function editLine(line: Buffer, edits: Edit[]): Buffer {
  // Read as Latin-1, an offset in the text is an offset in the bytes.
  const tree = parseTree(line.toString('latin1'))
  const spans = edits.flatMap(({ path, value }) => {
    const node = tree && findNodeAtLocation(tree, path)
    return node ? [{ start: node.offset, end: node.offset + node.length, value }] : []
  })
  const pieces: Buffer[] = []
  let copied = 0
  for (const { start, end, value } of spans.sort((a, b) => a.start - b.start)) {
    // A field that names several calls is planned once for each, with the same value.
    if (start < copied) continue
    pieces.push(line.subarray(copied, start), Buffer.from(JSON.stringify(value)))
    copied = end
  }
  return Buffer.concat([...pieces, line.subarray(copied)])
}

function applyEdits(log: Log, plan: EditsByLine): Log {
  const frames: Buffer[] = []
  let number = 0
  for (const { stored, lines, torn } of framesOf(log)) {
    const edited = lines.map((line) => {
      const edits = plan.get(number++)
      return edits ? editLine(line, edits) : line
    })
    const changed = edited.some((line, index) => line !== lines[index])
    // Copied, because Node returns even a tiny frame as a view of a 16 KiB buffer.
    frames.push(changed ? Buffer.from(encodeFrame(log, edited, torn)) : stored)
  }
  return { ...log, bytes: Buffer.concat(frames) }
}

function assign(row: Row, { path, value }: Edit): void {
  const holder = path.slice(0, -1).reduce((parent: Row['data'], key) => parent[key], row)
  holder[String(path.at(-1))] = value
}

/** Reads the result as DSH would, and compares it with the same edits made to the parsed original. */
function differsOnlyAsPlanned(original: Log, repaired: Log, plan: EditsByLine): boolean {
  const actual = rowsOf(repaired)
  let number = 0
  for (const expected of rowsOf(original)) {
    for (const edit of plan.get(number++) ?? []) assign(expected, edit)
    if (!isDeepStrictEqual(actual.next().value, expected)) return false
  }
  return actual.next().done === true
}

export function renameCalls(log: Log, calls: Call[]): Log {
  const plan = planEdits(calls)
  const repaired = applyEdits(log, plan)
  if (differsOnlyAsPlanned(log, repaired, plan) && survey(rowsOf(repaired)).faultyIds.size === 0)
    return repaired
  throw new GuardError(
    'The repaired copy failed its check.',
    'Please report this as a bug in toolcall-guard.',
  )
}
