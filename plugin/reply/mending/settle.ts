/** Turns a call as it was written into one that its tool can take. */

import type { JsonObject } from '../../protocol/json.ts'
import type { WrittenCall } from '../text-calls/call.ts'
import { Cursor, Malformed, orMalformed } from '../text-calls/syntax/cursor.ts'
import { readJsonValue } from '../text-calls/syntax/literals.ts'
import type { Written } from '../text-calls/syntax/written.ts'
import type { CallFault, OfferedTool, RawCall, Toolbox } from '../toolbox.ts'
import { brokenCall, invalidArgument, missingArguments, unknownTool } from './faults.ts'
import { unwrapped } from './keys.ts'
import { withoutCopiedNumbers } from './line-numbers.ts'
import { validityOf } from './schema.ts'
import { typedInput } from './typing.ts'

function holdsCutObject({ text }: Written): boolean {
  const inner = text.startsWith('{') && orMalformed(() => readJsonValue(new Cursor(text), 0))
  return inner instanceof Malformed && inner.cut
}

export function inputFor(
  tool: OfferedTool,
  written: Written | Malformed,
): { input: JsonObject } | { fault: CallFault } {
  if (written instanceof Malformed) return { fault: brokenCall(tool.name, written.cut) }
  const entries = unwrapped(written, tool)
  if (!entries) return { fault: brokenCall(tool.name, holdsCutObject(written)) }
  const { input, missing } = typedInput(entries, tool.schema)
  return missing.length > 0 ? { fault: missingArguments(tool.name, missing) } : { input }
}

/** For a call that came as text, which runs only if it is valid. */
export function settleCall(
  { name, input: written }: WrittenCall,
  toolbox: Toolbox,
): { call: RawCall } | { fault: CallFault } {
  const cut = written instanceof Malformed && written.cut
  const tool = name === undefined ? undefined : toolbox.find(name)
  if (!tool)
    return {
      fault:
        name === undefined || cut ? brokenCall(undefined, cut) : unknownTool(name, toolbox.names),
    }
  const typed = inputFor(tool, written)
  if ('fault' in typed) return typed
  const validity = validityOf(typed.input, tool.schema)
  if (validity.verdict === 'invalid')
    return { fault: invalidArgument(tool.name, validity.argument) }
  const input = withoutCopiedNumbers(tool.name, typed.input, toolbox) ?? typed.input
  return { call: { name: tool.name, arguments: JSON.stringify(input) } }
}
