/** What one model's counts have taught so far. */
import type { ChatRequest } from '../../protocol/chat.ts'
import { Recent } from '../recent.ts'
import { sum } from './estimate.ts'
import { withoutImages } from './images.ts'

const ANCHOR_CHARACTERS = 16_000_000

/** A prompt that the server reported the size of. */
interface Anchor {
  pieces: string[]
  tokens: number
  estimate: number
}

export interface Split {
  /** The size of the longest unchanged start of a request, if one is known, and its estimate. */
  known: number | undefined
  knownEstimate: number
  /** The pieces that follow it: the tools, then each message, as JSON. */
  fresh: string[]
}

const piecesOf = ({ tools, messages }: ChatRequest): string[] =>
  [tools ?? [], ...messages].map((piece) => JSON.stringify(piece))

const startsWith = (pieces: string[], anchor: Anchor): boolean =>
  anchor.pieces.every((piece, index) => piece === pieces[index])

export class Calibration {
  /** Real tokens for each estimated one. */
  scale = 1
  measured = false
  private anchors = new Recent<Anchor>(ANCHOR_CHARACTERS)

  learnScale(tokens: number, estimate: number): void {
    // A tiny prompt is mostly template, and says little about a large one.
    if (estimate < 500) return
    this.scale = Math.min(3, Math.max(0.6, tokens / estimate))
    this.measured = true
  }

  /** Takes the `prompt_tokens` of a request that is known not to have been truncated. */
  learn(sent: ChatRequest, tokens: number, estimate: number): void {
    const { text, images } = withoutImages(sent)
    if (images) return
    this.learnScale(tokens, estimate)
    const pieces = piecesOf(text)
    const characters = sum(pieces, ({ length }) => length)
    this.anchors.add({ pieces, tokens, estimate }, characters, (old) => startsWith(pieces, old))
  }

  forgetCounts(): void {
    this.anchors = new Recent(ANCHOR_CHARACTERS)
  }

  split(request: ChatRequest): Split {
    const pieces = piecesOf(request)
    const anchor = this.anchors.values.find((candidate) => startsWith(pieces, candidate))
    return {
      known: anchor?.tokens,
      knownEstimate: anchor?.estimate ?? 0,
      fresh: pieces.slice(anchor?.pieces.length),
    }
  }
}
