/**
 * Summarises a conversation. pi's own compaction keeps the last 20,000 tokens, so in a small window it either
 * declines or frees nothing, and an extension cannot lower that figure.
 */
import type { Context, Model, TurnEnd } from './host.ts'

export const SUMMARISER = 'You are a context summarization assistant.'

const INSTRUCTION = [
  'Stop the work here and summarise this conversation, so that it can go on from your summary alone.',
  'First give every request, rule and decision of the user that still holds, in their own words.',
  'Then give what was found out, what is done, which files changed, and what comes next.',
  'Keep what an earlier summary says, and keep paths, names and error messages exact. Call no tool.',
].join(' ')

/** The entry that puts a summary in place of all but the last answer, which the user's next words may refer to. */
export async function compactionEntry(
  { contextEntries, llmMessages }: TurnEnd['context'],
  model: Model,
  { modelRegistry, signal }: Context,
): Promise<object> {
  const messages = [
    ...llmMessages.filter(({ role }) => role !== 'system'),
    { role: 'user', content: INSTRUCTION, timestamp: Date.now() },
  ]
  const { content, stopReason, errorMessage, usage } = await modelRegistry.complete(
    model,
    { systemPrompt: SUMMARISER, messages },
    { signal },
  )
  const summary = content.flatMap(({ type, text }) => (type === 'text' ? text : [])).join('\n')
  if (stopReason === 'length') throw new Error('the summary was cut short')
  if (stopReason !== 'stop' || !summary.trim())
    throw new Error(errorMessage ?? 'the model gave no summary')
  const lastAnswer = contextEntries.findLast(({ messages }) => messages[0]?.role === 'assistant')
  return {
    type: 'compaction',
    summary,
    firstKeptEntryId: lastAnswer?.sourceEntry.id ?? null,
    usage,
  }
}
