/** Applies reductions, least harmful first, until the server or a safe bound says that the draft fits. */
import type { Draft } from './draft.ts'
import { ONE_OFF_REDUCTIONS } from './one-off.ts'
import { CHAT_REDUCTIONS } from './reductions.ts'
import type { PromptSizer, Size } from './sizing/prompt-sizer.ts'

const PASSES = 2
/** A reduction runs again when the server finds its result larger than estimated. */
const TRIES_PER_REDUCTION = 8
const MOST_WEIGHED = 3

/** How much of the user's words goes must not rest on an estimate, so the server weighs each long message once. */
async function weighLongMessages({ history, request }: Draft, sizer: PromptSizer): Promise<void> {
  const long = history.items
    .filter(({ kind, form, density }) => kind === 'words' && form === 'whole' && !density)
    .filter(({ tokens }) => tokens > history.window / 4)
  for (const item of long.slice(-MOST_WEIGHED)) {
    const tokens = await sizer.weigh(request.model, item.text, item.tokens, history.window)
    item.density = (tokens ?? item.tokens) / item.tokens
    if (!tokens) continue
    Object.assign(item, { tokens, size: tokens })
    // What the scale had learnt of this message is now in its size.
    sizer.scale = 1
  }
}

/** The draft as it stands is known not to fit. */
export async function reduceUntilFits(
  draft: Draft,
  sizer: PromptSizer,
  limit: number,
  measure: () => Promise<Size | undefined>,
): Promise<Size | undefined> {
  if (draft.purpose === 'chat') await weighLongMessages(draft, sizer)
  sizer.learnTooLarge(draft.tokens, limit)
  for (let pass = 0; pass < PASSES; pass++) {
    for (const reduction of draft.purpose === 'chat' ? CHAT_REDUCTIONS : ONE_OFF_REDUCTIONS) {
      for (let tries = 0; tries < TRIES_PER_REDUCTION; tries++) {
        const before = draft.tokens
        reduction(draft, sizer.budgetFor(limit))
        if (draft.tokens === before) break
        const size = await measure()
        if (size) return size
      }
    }
  }
  return undefined
}
