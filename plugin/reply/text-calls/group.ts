/** Reads a group: calls that follow each other with only markup, commas and brackets between them. */
import type { Toolbox } from '../toolbox.ts'
import { readCall, type WrittenCall } from './call.ts'
import type { Head } from './forms/form.ts'
import { takeRecipientBeforeCall } from './head.ts'
import { type Cursor, Malformed } from './syntax/cursor.ts'
import { type Marker, readMarker, takeFenceOpening, takeThoughtEnd } from './syntax/markers.ts'

export interface Group {
  /** None if the markup turned out to be only mentioned. */
  calls: WrittenCall[]
  /** The group is a code block of its own, with no marker outside it. */
  fenced: boolean
  /** It begins with a name or a brace, not with a marker or a list. */
  bare: boolean
  /** The end of a thought that came after the opening marker. */
  thoughtEnd: string
}

class GroupReader {
  readonly group: Group = { calls: [], fenced: false, bare: true, thoughtEnd: '' }
  private readonly cursor: Cursor
  private readonly head: Head
  /** The opening marker or hint whose call has yet to come. */
  private awaiting?: Marker['kind']
  private sawOpening = false
  private openedAt = 0
  private inFence = false
  private inList = false

  constructor(cursor: Cursor, toolbox: Toolbox) {
    this.cursor = cursor
    this.head = { toolbox, marked: false }
  }

  read(): Group | undefined {
    const { cursor, group } = this
    const start = cursor.at
    let end = start
    while (!cursor.done && (this.takeMarkup() || this.takeCall() || this.takePunctuation())) {
      end = cursor.at
      cursor.skipSpace()
    }
    const nothingFollows = cursor.done
    // A piece of a tag at the very end belongs to the call before it.
    cursor.at = group.calls.length > 0 && this.seesCutMarkup() ? cursor.text.length : end
    const leftOpen = this.awaiting === 'opening'
    // After a whole call, a model that stops at an opening tag has mistaken it for the closing one.
    const lostCall =
      group.calls.length === 0 ? this.sawOpening : leftOpen && cursor.ending === 'cut'
    if (nothingFollows && lostCall)
      group.calls.push({
        input: new Malformed(leftOpen),
        source: cursor.since(start),
        marked: true,
      })
    return group.calls.length > 0 || this.sawOpening ? group : undefined
  }

  private get begun(): boolean {
    return this.sawOpening || this.group.calls.length > 0
  }

  private seesCutMarkup(): boolean {
    const { cursor } = this
    return cursor.lookAhead(() => {
      if (!/[<[\]`]/.test(cursor.peek())) return false
      cursor.ranOut = false
      readMarker(cursor)
      if (this.inFence) cursor.sees('```')
      return cursor.ranOut
    })
  }

  private takeMarkup(): boolean {
    const { cursor, group, head } = this
    const start = cursor.at
    const marker = cursor.attempt(() => {
      const found = readMarker(cursor)
      return found?.kind === 'closing' && !this.begun ? undefined : found
    })
    if (marker) {
      if (group.calls.length === 0) group.bare = false
      this.awaiting = marker.kind === 'closing' ? undefined : marker.kind
      this.inList = false
      if (marker.kind === 'opening') {
        this.sawOpening = true
        this.openedAt = start
        head.marked = true
        head.wrapper = marker.namespace
      }
      return true
    }
    const thoughtEnd = this.awaiting === 'opening' && takeThoughtEnd(cursor, false)
    if (thoughtEnd) group.thoughtEnd = thoughtEnd
    return (
      !!thoughtEnd || this.takeFence() || this.takeList() || takeRecipientBeforeCall(cursor, head)
    )
  }

  private takeFence(): boolean {
    const { cursor, group } = this
    const mayOpen = this.awaiting !== undefined || !this.begun || group.fenced
    if (this.inFence ? !this.begun || !cursor.take('```') : !mayOpen || !takeFenceOpening(cursor))
      return false
    this.inFence = !this.inFence
    if (!this.awaiting && !this.begun) group.fenced = true
    return true
  }

  private takeList(): boolean {
    const { cursor } = this
    if (this.inList || !cursor.sees('[') || cursor.sees('[/')) return false
    cursor.at++
    this.inList = true
    if (!this.begun) this.group.bare = false
    return true
  }

  private takeCall(): boolean {
    const { cursor, head } = this
    if (cursor.sees(']') && this.inList) return false
    const opened = this.awaiting === 'opening'
    const call = readCall(cursor, head, opened ? (this.inList ? 'certain' : 'likely') : 'none')
    if (!call) return false
    // A name alone, or the start of a call, is found in any text. With its marker it is not.
    const hasArguments = 'entries' in call.input && call.input.entries.size > 0
    if (opened && !hasArguments) call.source = cursor.since(this.openedAt)
    this.group.calls.push(call)
    this.awaiting = undefined
    // A list that began with a call holds nothing else.
    head.marked ||= this.inList
    return true
  }

  /** Also takes the brace or bracket too many that models often write. */
  private takePunctuation(): boolean {
    const { cursor } = this
    if (!this.begun || this.seesCutMarkup()) return false
    const taken = cursor.takeAny([',', ';', ']', '}'])
    if (taken === ']') this.inList = false
    return taken !== undefined
  }
}

/** Nothing if no call begins here; the cursor is then anywhere. */
export const readGroup = (cursor: Cursor, toolbox: Toolbox): Group | undefined =>
  new GroupReader(cursor, toolbox).read()
