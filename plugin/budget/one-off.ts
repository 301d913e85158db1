/** The reductions of a request for a title or a summary, which calls no tools and is sent once. */
import { setForm } from './history/items.ts'
import { dropLeftovers, dropSupersededInstructions } from './history/leftovers.ts'
import { shrinkForSummary, shrinkTranscript } from './history/transcript.ts'
import type { Reduction } from './reductions.ts'
import { estimateText, MESSAGE_OVERHEAD } from './sizing/estimate.ts'

const dropTools: Reduction = (draft) => {
  dropLeftovers(draft.history)
  draft.choose({ staleFiles: dropSupersededInstructions(draft.history) })
  draft.withoutTools = Boolean(draft.request.tools?.length)
}

const shortenPrompt: Reduction = (draft) => {
  draft.choose({ depth: draft.preamble.depthFor(0, draft.choices.depth) })
}

const shrinkQuotedConversation: Reduction = (draft, budget) => {
  const [item] = draft.history.current
  const transcript = item && draft.profile.transcript?.exec(item.text)?.[0]
  if (!item || !transcript) return
  const frame = item.tokens - estimateText(transcript) + MESSAGE_OVERHEAD
  const total = draft.leftFor([item], budget) - frame
  const { text, history } = shrinkTranscript(transcript, total, draft.history)
  draft.quoted = history
  setForm(
    item,
    'shortened',
    item.text.replace(transcript, () => text),
    'transcript',
  )
}

const shrinkConversation: Reduction = (draft, budget) =>
  shrinkForSummary(draft.history, budget - draft.shape.tokens)

/** A summary needs no instructions: the host sends them again afterwards. */
const dropInstructions: Reduction = (draft) => {
  const { items } = draft.history
  for (const item of items)
    if (item.kind === 'instructions' || item.kind === 'context')
      setForm(item, 'gone', '', 'instructions')
}

export const ONE_OFF_REDUCTIONS: Reduction[] = [
  dropTools,
  shortenPrompt,
  shrinkQuotedConversation,
  shrinkConversation,
  dropInstructions,
]
