/** Decides which call each fragment of one response belongs to, trusting neither its ID nor its index alone. */
import type { CallFragment } from '../../protocol/chat.ts'
import { type Ending, isInterrupted } from '../stage.ts'
import { Arguments } from './arguments.ts'
import { isUniqueId } from './ids.ts'

export interface Call {
  serverIndex: number | undefined
  serverId: string
  name: string
  arguments: Arguments
  /** Text that came after the arguments had closed. */
  overflow: string
  /** For a custom tool, which has no arguments: the input that has not been passed on yet. */
  customInput: string | undefined
  /** Fields that the guard does not know, such as Gemini's `extra_content`, until they have been passed on. */
  extras: object
  /** `{}` came in place of arguments. Some gateways open a call so and stream the real ones afterwards. */
  placeholder: boolean
  /** How many fragments it took to make the call whole. */
  fragments: number
  /** The ID and name that came after it was whole: a trailing repeat, or the header of the next call. */
  trailer: { id: string; name: string }
  /** The whole call that had this one's place in the stream before it. */
  previous: Call | undefined
}

interface Piece {
  index: number | undefined
  id: string
  name: string
  text: string
}

const EMPTY_OBJECT = /^\s*\{\s*\}/
const opensObject = (text: string): boolean => /^\s*\{/.test(text)
const textOf = (field: unknown): string =>
  typeof field === 'string' || typeof field === 'number' ? `${field}` : ''
const isWhole = (call: Call): boolean =>
  call.arguments.closed || (call.placeholder && !call.arguments.started)
const wholeText = (call: Call): string =>
  call.arguments.started ? call.arguments.text.trim() : '{}'

function pieceOf(fragment: CallFragment): Piece {
  const index = Number.parseInt(textOf(fragment.index), 10)
  const text = fragment.function?.arguments ?? ''
  return {
    index: Number.isNaN(index) ? undefined : index,
    id: textOf(fragment.id),
    name: textOf(fragment.function?.name || fragment.custom?.name).trim(),
    text: typeof text === 'string' ? text : JSON.stringify(text),
  }
}

export class Calls {
  readonly all: Call[] = []
  private readonly latestByKey = new Map<string, Call>()
  private latest: Call | undefined

  /** Files the fragment and returns its call. A blank fragment opens none. */
  add(fragment: CallFragment): Call | undefined {
    const piece = pieceOf(fragment)
    const known = this.candidateFor(piece)
    if (!known && !piece.id && !piece.name && !piece.text) return undefined
    const call = known && continues(known, piece) ? known : this.open(piece, known)
    let text = this.fill(call, piece)
    // A second object in one fragment is a call of its own, and nothing names it.
    while (opensObject(text)) {
      const rest = { ...piece, name: '', text }
      text = this.fill(this.open(rest, this.latest), rest)
    }
    if (text) call.overflow += text
    keepExtras(call, fragment)
    return call
  }

  isCut(call: Call, ending: Ending): boolean {
    const { cut, started, opaque } = call.arguments
    const mayGoOn = opaque || (!started && !call.placeholder)
    return cut || (mayGoOn && isInterrupted(ending) && call === this.all.at(-1))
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
    return !name && (midArguments || (id !== '' && text !== '' && !call.arguments.started))
      ? call
      : undefined
  }

  private open({ id, name }: Piece, known: Call | undefined): Call {
    const previous = known && isWhole(known) ? known : undefined
    const header =
      previous && [previous.trailer.id || previous.serverId, ''].includes(id)
        ? previous.trailer
        : undefined
    if (previous) previous.trailer = { id: '', name: '' }
    const call: Call = {
      serverIndex: undefined,
      serverId: header?.id ?? '',
      name: name || (header?.name ?? ''),
      arguments: new Arguments(),
      overflow: '',
      customInput: undefined,
      extras: {},
      placeholder: false,
      fragments: 0,
      trailer: { id: '', name: '' },
      previous,
    }
    this.all.push(call)
    return call
  }

  /** Returns the text that follows the call's arguments. */
  private fill(call: Call, piece: Piece): string {
    const isTrailer = isWhole(call) && !opensObject(piece.text)
    if (isTrailer && call.name && !piece.text.trim()) {
      call.trailer = { id: piece.id || call.trailer.id, name: piece.name || call.trailer.name }
    }
    call.name ||= piece.name
    call.serverId ||= piece.id
    call.serverIndex ??= piece.index
    this.remember(call, piece)
    if (isTrailer || call.arguments.closed) {
      call.overflow += piece.text
      return ''
    }

    call.fragments++
    const text = call.arguments.started ? piece.text : piece.text.replace(EMPTY_OBJECT, '')
    call.placeholder ||= text !== piece.text
    const rest = isWhole(call) && !opensObject(text) ? '' : call.arguments.append(text)
    if (call.previous && isEcho(call, call.previous)) {
      this.all.splice(this.all.lastIndexOf(call), 1)
      this.remember(call.previous, piece)
    }
    return rest
  }

  private remember(call: Call, piece: Piece): void {
    this.latest = call
    for (const index of ['', piece.index ?? call.serverIndex ?? '']) {
      this.latestByKey.set(`${index}:`, call).set(`${index}:${call.serverId}`, call)
    }
  }
}

function keepExtras(call: Call, fragment: CallFragment): void {
  const { index: _index, id: _id, type: _type, function: called, custom, ...extras } = fragment
  Object.assign(call.extras, extras)
  // Some gateways put an empty `custom` beside `function`.
  if (custom && !called?.name && !called?.arguments && (custom.name || custom.input)) {
    call.customInput = (call.customInput ?? '') + (custom.input ?? '')
  }
}

export const isNameless = (call: Call): boolean =>
  !call.name && (call.arguments.started || call.placeholder || call.serverId !== '')

/** The fragment that passes on `text` and all else that is new of a call. With an ID, it is the call's first. */
export function takeFragment(call: Call, text: string, id?: string): CallFragment | undefined {
  const { name, extras, customInput: input } = call
  const isCustom = input !== undefined
  call.extras = {}
  if (isCustom) call.customInput = ''
  if (id !== undefined) {
    return isCustom
      ? { ...extras, id, type: 'custom', custom: { name, input } }
      : { ...extras, id, type: 'function', function: { name, arguments: text } }
  }
  if (!text && !input && !Object.keys(extras).length) return undefined
  return { ...extras, ...(isCustom ? { custom: { input } } : { function: { arguments: text } }) }
}

/** Some servers end a call by sending all of it again, or its arguments, or an empty object. */
function isEcho(call: Call, previous: Call): boolean {
  if (!isWhole(call) || ![previous.serverId, ''].includes(call.serverId)) return false
  const isSame = wholeText(call) === wholeText(previous)
  if (!call.name) return isSame || EMPTY_OBJECT.test(wholeText(call))
  // A server that gives every call `call_0` may really have sent two that are alike.
  return (
    isSame &&
    call.name === previous.name &&
    call.serverIndex === previous.serverIndex &&
    isUniqueId(call.serverId)
  )
}

function continues(call: Call, piece: Piece): boolean {
  const { id, name, text } = piece
  if (name && call.name && name !== call.name) return false
  if (isWhole(call)) return continuesWhole(call, piece)
  if (call.arguments.isRestartedBy(text)) return false
  if (!id || !call.serverId || id === call.serverId) return true
  // Some gateways mint an ID for every fragment.
  const { started } = call.arguments
  return name ? started && text !== '' && !opensObject(text) : started || text !== ''
}

function continuesWhole(call: Call, piece: Piece): boolean {
  const { name, text } = piece
  const id = piece.id || call.trailer.id
  const namedAgain = name !== '' && call.name !== ''
  const otherId = id !== '' && id !== call.serverId && (call.serverId !== '' || namedAgain)
  if (!opensObject(text)) return !(name && otherId)
  if (otherId || call.trailer.name) return false
  if (!namedAgain) return !call.arguments.closed
  // A server that streams a call in pieces would stream its twin too, so a whole copy is a summary.
  return call.fragments > 1 && id !== '' && text.trim() === wholeText(call)
}
