/** Decides which call each fragment of one response belongs to, trusting neither its ID nor its index alone. */
import type { CallFragment } from '../chat.ts'
import { Arguments } from './arguments.ts'

export interface Call {
  serverIndex: number | undefined
  serverId: string
  name: string
  arguments: Arguments
  /** `{}` came in place of arguments. Some gateways open a call so and stream the real ones afterwards. */
  placeholder: boolean
  /** The name came again after the arguments closed: a trailing repeat, or the header of a twin call. */
  nameRepeated: boolean
}

interface Piece {
  index: number | undefined
  id: string
  name: string
  text: string
}

const opensObject = (text: string): boolean => /^\s*\{/.test(text)
const isEmptyObject = (text: string): boolean => text.trim() === '{}'

function pieceOf(fragment: CallFragment): Piece {
  const text = fragment.function?.arguments ?? ''
  return {
    index: typeof fragment.index === 'number' ? fragment.index : undefined,
    id: String(fragment.id ?? ''),
    name: fragment.function?.name || fragment.custom?.name || '',
    text: typeof text === 'string' ? text : JSON.stringify(text),
  }
}

export class Calls {
  readonly all: Call[] = []
  private readonly latestByKey = new Map<string, Call>()
  private latest: Call | undefined

  /** Files the fragment and returns its call. */
  add(fragment: CallFragment): Call {
    return this.file(pieceOf(fragment))
  }

  private file(piece: Piece): Call {
    const known = this.candidateFor(piece)
    const call = known && continues(known, piece) ? known : this.open(piece, known)
    call.name ||= piece.name
    call.serverId ||= piece.id
    call.serverIndex ??= piece.index
    this.remember(call, piece)

    if (call.arguments.closed) call.nameRepeated ||= piece.name !== '' && piece.text.trim() === ''
    else if (!call.arguments.started && isEmptyObject(piece.text)) call.placeholder = true
    else {
      const rest = call.arguments.append(piece.text)
      // A second object in one fragment is a call of its own, and nothing names it.
      if (opensObject(rest) && !isEmptyObject(rest)) this.open({ ...piece, name: '' }, undefined)
    }
    return call
  }

  private candidateFor({ index, id, name, text }: Piece): Call | undefined {
    const exact = this.latestByKey.get(`${index ?? ''}:${id}`)
    if (exact) return exact
    if (index === undefined) return this.latest
    const sameIndex = this.latestByKey.get(`${index}:`)
    if (sameIndex) return sameIndex
    // A new index is a new call, unless the server numbers fragments or the call began without an index.
    const call = this.latestByKey.get(`:${id}`)
    if (!call || call.arguments.closed) return undefined
    if (call.serverIndex === undefined) return call
    const midArguments = call.arguments.started && text !== '' && !opensObject(text)
    return !name && (midArguments || (id !== '' && text !== '' && !call.arguments.started)) ? call : undefined
  }

  private open(piece: Piece, previous: Call | undefined): Call {
    const twin = previous?.nameRepeated && (!piece.id || piece.id === previous.serverId) ? previous : undefined
    const call: Call = {
      serverIndex: piece.index,
      serverId: piece.id || (twin && !piece.name ? twin.serverId : ''),
      name: piece.name || (twin?.name ?? ''),
      arguments: new Arguments(),
      placeholder: false,
      nameRepeated: false,
    }
    this.all.push(call)
    return call
  }

  private remember(call: Call, piece: Piece): void {
    this.latest = call
    for (const index of ['', piece.index ?? call.serverIndex ?? '']) {
      this.latestByKey.set(`${index}:`, call).set(`${index}:${call.serverId}`, call)
    }
  }
}

function continues(call: Call, { id, name, text }: Piece): boolean {
  if (name && call.name && name !== call.name) return false
  const otherId = id !== '' && call.serverId !== '' && id !== call.serverId
  const { closed, started, fragments } = call.arguments

  if (closed) {
    if (name && id && id !== call.serverId) return false
    if (!opensObject(text)) return true
    // Some servers end a streamed call by sending all its arguments again, or an empty object.
    const echo = text === call.arguments.text && (!name || (fragments > 1 && id !== ''))
    return !call.nameRepeated && !otherId && (echo || (!name && isEmptyObject(text)))
  }
  if (call.placeholder && !started && name && opensObject(text)) return false
  if (!otherId) return true
  // Some gateways mint an ID for every fragment.
  return name ? started && text !== '' && !opensObject(text) : text !== ''
}
