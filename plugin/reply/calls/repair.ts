/** Gives each call of one response its own ID and index. This is the one stage that a patched adapter runs. */
import type { CallFragment, Chunk, ReasoningDetail } from '../../protocol/chat.ts'
import { cutCall, ReplyFault, whyCut } from '../fault.ts'
import { chunkOf, deltaOf, type Ending, finishOf, type Stage, withDelta } from '../stage.ts'
import { type Call, Calls, isNameless, takeFragment } from './calls.ts'
import { MISSING_ID, newPrefix } from './ids.ts'

/**
 * The first call streams as it comes. Later ones wait for the end of the reply, because a host runs no call of a
 * reply that fails: a cut one is left out instead, and the whole ones before it run.
 */
export class CallRepair implements Stage {
  private readonly calls = new Calls()
  private readonly hostIndexes = new Map<Call, number>()
  private readonly prefixes: string[] = []
  private readonly uses = new Map<string, number>()
  private readonly signatureIds = new Map<string, string>()
  /** The finish reason that the host has had. */
  private finishReason: string | undefined

  push(chunk: Chunk): Chunk[] {
    const { tool_calls: fragments, reasoning_details: details } = deltaOf(chunk) ?? {}
    const finish = finishOf(chunk)
    if (
      !Array.isArray(fragments) &&
      !Array.isArray(details) &&
      !(finish && this.calls.all.length)
    ) {
      this.finishReason ??= finish
      return [chunk]
    }
    const delta = { ...deltaOf(chunk) }
    if (Array.isArray(fragments)) delta.tool_calls = this.repair(fragments)
    if (Array.isArray(details))
      delta.reasoning_details = details.map((detail) => this.retie(detail))
    if (!finish) return [withDelta(chunk, delta)]

    const held = this.release(finish)
    if (held.length) delta.tool_calls = [...(delta.tool_calls ?? []), ...held]
    this.finishReason = this.settle(finish)
    return [withDelta(chunk, delta, this.finishReason)]
  }

  end(serverEnding: Ending): Chunk[] {
    const ending = this.finishReason ?? serverEnding
    const [first] = this.calls.all
    const fault = first && this.faultOf(first, ending)
    if (fault) throw fault
    const held = this.release(ending)
    if (!this.hostIndexes.size || (this.finishReason && !held.length)) return []
    return [chunkOf({ tool_calls: held }, ending && this.settle(ending))]
  }

  /** Hosts end the turn on `stop`, and some run no call on `length`. */
  private settle(ending: string): string {
    const [first] = this.calls.all
    const runs = first && this.hostIndexes.has(first) && !this.faultOf(first, ending)
    return runs && (ending === 'stop' || ending === 'length') ? 'tool_calls' : ending
  }

  private faultOf(call: Call, ending: Ending): ReplyFault | undefined {
    if (this.calls.isCut(call, ending)) return cutCall(call.name, whyCut(ending))
    if (!isNameless(call)) return undefined
    return new ReplyFault(
      'unknown tool',
      "A tool call came with no name and did not run. Ask again, and check the server's tool parser.",
    )
  }

  private repair(fragments: CallFragment[]): CallFragment[] {
    const touched = fragments.map((fragment) => fragment && this.calls.add(fragment))
    const [call] = this.calls.all
    if (!call || !touched.some(Boolean)) return []
    // An empty fragment keeps the host from taking the wait for a dead stream.
    if (!touched.includes(call))
      return this.hostIndexes.has(call) ? [{ index: 0, function: { arguments: '' } }] : []
    // The ID may follow the name. A bare name can wait for it; arguments cannot.
    const awaitsId = !call.serverId && !call.arguments.started && call.customInput === undefined
    return awaitsId ? [] : this.forHost(call, false)
  }

  private release(ending: Ending): CallFragment[] {
    const [first] = this.calls.all
    if (!first || this.faultOf(first, ending)) return []
    return this.calls.all.flatMap((call) =>
      this.faultOf(call, ending) ? [] : this.forHost(call, true),
    )
  }

  /** Hosts need the ID and name on a call's first fragment, so a call waits for its name. */
  private forHost(call: Call, force: boolean): CallFragment[] {
    if (!call.name) return []
    const known = this.hostIndexes.get(call)
    const id = known === undefined ? this.storedId('call', call.serverId || MISSING_ID) : undefined
    const index = known ?? this.hostIndexes.size
    this.hostIndexes.set(call, index)
    const fragment = takeFragment(call, call.arguments.take(force), id)
    return fragment ? [{ ...fragment, index }] : []
  }

  /** A signature may come before or after its call, so the nth with an ID goes to the nth call with that ID. */
  private retie(detail: ReasoningDetail & { data?: unknown }): ReasoningDetail {
    if (detail?.type !== 'reasoning.encrypted' || typeof detail.id !== 'string' || !detail.id)
      return detail
    // A signature that is sent again still belongs to the same call.
    const signature = JSON.stringify([detail.id, detail.data])
    const id = this.signatureIds.get(signature) ?? this.storedId('detail', detail.id)
    this.signatureIds.set(signature, id)
    return { ...detail, id }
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
