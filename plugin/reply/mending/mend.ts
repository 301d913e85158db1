/** Judges a call that the server parsed. */
import { parseObject } from '../../protocol/json.ts'
import type { CallFault, RawCall, Toolbox } from '../toolbox.ts'

export type Mending = { call: RawCall; mended: boolean } | { fault: CallFault }

export function mendCall(call: RawCall, toolbox: Toolbox): Mending {
  const tool = call.name
  const schema = toolbox.schemaOf(tool)
  if (!schema) return { fault: { kind: 'unknown tool', detail: 'No such tool is offered.' } }
  const input = parseObject(call.arguments || '{}')
  if (!input)
    return { fault: { kind: 'cut call', tool, detail: `The call to ${tool} was cut off.` } }
  const missing = schema.required?.find((key) => !(key in input))
  if (!missing) return { call, mended: false }
  const detail = `The call to ${tool} lacks ${missing}.`
  return { fault: { kind: 'missing argument', tool, detail } }
}
