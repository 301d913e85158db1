/** Repairs the calls of one response, chunk by chunk. Chunks are edited in place. */
import type { CallFragment, Chunk, ReasoningDetail } from '../../protocol/chat.ts'
import { type Call, Calls } from './calls.ts'
import { MISSING_ID, newPrefix } from './ids.ts'

/** The response holds a call that must not run. DSH retries by words in the text, so choose them with care. */
export class BrokenCallError extends Error {}

/** Finish reasons with which the model did not get to end its reply. */
const INTERRUPTIONS = ['length', 'content_filter', 'error', 'abort']

export class ResponseRepair {
  private readonly calls = new Calls()
  private readonly hostIndexes = new Map<Call, number>()
  private readonly prefixes: string[] = []
  private readonly uses = new Map<string, number>()
  private readonly signatureIds = new Map<string, string>()
  /** Fields that the guard does not know, such as Gemini's `extra_content`, until the host has had them. */
  private readonly extras = new Map<Call, CallFragment>()
  private awaitingId: Call | undefined
  private finishReason: string | undefined

  push(chunk: Chunk): void {
    const choice = chunk?.choices?.[0]
    if (!choice) return
    const { delta } = choice
    if (Array.isArray(delta?.tool_calls)) {
      delta.tool_calls = delta.tool_calls.flatMap((fragment) =>
        fragment ? this.repair(fragment) : [],
      )
    }
    if (Array.isArray(delta?.reasoning_details))
      for (const detail of delta.reasoning_details) this.retie(detail)
    if (!choice.finish_reason) return

    const held = this.held()
    if (held.length)
      choice.delta = { ...delta, tool_calls: [...(delta?.tool_calls ?? []), ...held] }
    if (choice.finish_reason === 'stop' && this.hostIndexes.size)
      choice.finish_reason = 'tool_calls'
    this.finishReason = choice.finish_reason
  }

  /**
   * Call once the stream has ended. Throws if a call must not run; may return one last chunk.
   * `endedCleanly` says that the server marked the end, even if it gave no finish reason.
   */
  end(endedCleanly: boolean): Chunk | undefined {
    const reason = this.finishReason ?? (endedCleanly ? 'stop' : undefined)
    for (const call of this.calls.all) this.requireWhole(call, reason)
    const held = this.held()
    const settled = reason === 'stop' && this.hostIndexes.size ? 'tool_calls' : reason
    if (!held.length && settled === this.finishReason) return undefined
    return { choices: [{ index: 0, delta: { tool_calls: held }, finish_reason: settled }] }
  }

  private requireWhole(call: Call, reason: string | undefined): void {
    const { cut, started } = call.arguments
    const interrupted = reason === undefined || INTERRUPTIONS.includes(reason)
    const label = call.name
      ? `The call to ${JSON.stringify(call.name.slice(0, 64))}`
      : 'A tool call'
    if (cut || (interrupted && !started && !call.placeholder && call === this.calls.all.at(-1))) {
      throw new BrokenCallError(
        `toolcall-guard: ${label} was cut short and did not run. ${whyCut(reason)}`,
      )
    }
    if (!call.name && (started || call.placeholder || call.serverId)) {
      throw new BrokenCallError(
        `toolcall-guard: ${label} came with no name and did not run. Ask again, and check the server's tool parser.`,
      )
    }
  }

  private repair(fragment: CallFragment): CallFragment[] {
    const call = this.calls.add(fragment)
    if (!call) return []
    const { index: _index, id: _id, type: _type, function: called, custom, ...extras } = fragment
    // Some gateways put an empty `custom` beside `function`.
    const isCustom = custom && !called?.name && !called?.arguments && (custom.name || custom.input)
    this.extras.set(call, { ...this.extras.get(call), ...extras, ...(isCustom && { custom }) })

    const earlier =
      this.awaitingId && this.awaitingId !== call ? this.forHost(this.awaitingId, false) : []
    // The ID may follow the name. A bare name can wait for it; arguments and later calls cannot.
    this.awaitingId = call.serverId || call.arguments.started || isCustom ? undefined : call
    return this.awaitingId ? earlier : [...earlier, ...this.forHost(call, false)]
  }

  private held(): CallFragment[] {
    return this.calls.all.flatMap((call) => this.forHost(call, true))
  }

  /** Hosts need the ID and name on a call's first fragment, so a call waits for its name. */
  private forHost(call: Call, force: boolean): CallFragment[] {
    if (!call.name) return []
    const extras = this.extras.get(call) ?? {}
    this.extras.delete(call)
    const text = call.arguments.take(force)
    const index = this.hostIndexes.get(call)
    if (index !== undefined) {
      if (extras.custom) return [{ ...extras, index }]
      return text || Object.keys(extras).length
        ? [{ ...extras, index, function: { arguments: text } }]
        : []
    }
    const header = {
      index: this.hostIndexes.size,
      id: this.storedId('call', call.serverId || MISSING_ID),
    }
    this.hostIndexes.set(call, header.index)
    if (extras.custom) return [{ ...extras, ...header, type: 'custom' }]
    return [
      { ...extras, ...header, type: 'function', function: { name: call.name, arguments: text } },
    ]
  }

  /** A signature may come before or after its call, so the nth with an ID goes to the nth call with that ID. */
  private retie(detail: ReasoningDetail & { data?: unknown }): void {
    if (detail?.type !== 'reasoning.encrypted' || typeof detail.id !== 'string' || !detail.id)
      return
    // A signature that is sent again still belongs to the same call.
    const signature = JSON.stringify([detail.id, detail.data])
    detail.id = this.signatureIds.get(signature) ?? this.storedId('detail', detail.id)
    this.signatureIds.set(signature, detail.id)
  }

  /** A repeat within the response takes a further prefix, which leaves the server's ID whole. */
  private storedId(user: 'call' | 'detail', serverId: string): string {
    const key = `${user}:${serverId}`
    const nth = this.uses.get(key) ?? 0
    this.uses.set(key, nth + 1)
    this.prefixes[nth] ??= newPrefix()
    return this.prefixes[nth] + serverId
  }
}

function whyCut(reason: string | undefined): string {
  if (reason === undefined) return 'The stream ended before the reply did; check the server.'
  if (reason === 'length')
    return 'The reply reached its output limit; ask for the work in smaller pieces.'
  if (INTERRUPTIONS.includes(reason))
    return `The server stopped the reply with the reason "${reason}"; check its log.`
  return 'The server ended the reply inside its arguments; ask again.'
}

/** Repairs a reply that was not streamed, where each listed call is whole. */
export function repairCompletion(completion: Chunk): void {
  const choice = completion?.choices?.[0]
  const message = choice?.message
  if (!choice || !Array.isArray(message?.tool_calls)) return
  const repair = new ResponseRepair()
  const delta = {
    ...message,
    tool_calls: message.tool_calls.map((call, index) => ({ ...call, index })),
  }
  const streamed = { delta, finish_reason: choice.finish_reason || 'stop' }
  repair.push({ choices: [streamed] })
  repair.end(true)
  message.tool_calls = streamed.delta.tool_calls.map(({ index: _index, ...call }) =>
    call.function
      ? { ...call, function: { ...call.function, arguments: call.function.arguments || '{}' } }
      : call,
  )
  choice.finish_reason = streamed.finish_reason
}
