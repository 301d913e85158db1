/** Judges what is worth keeping: whatever cannot be fetched again. */
import type { HostForms } from '../../profile.ts'
import { sentencesOf } from '../preamble/sentences.ts'
import type { Call, Facts, Item, Kind, Worth } from './items.ts'
import { showsFailure } from './relevance.ts'

const THINK_BLOCK = /^\s*<think>.*?<\/think>\s*/s
const NARRATION =
  /^(?:(?:ok(?:ay)?|now|next|first|then|good|great)[,.!]? ?)*(?:$|let me |let's |I(?:'ll| will| need to) )|^(?:让我|我来|我将|接下来|现在我?来)/i
const DISCOVERY =
  /\b(?:found|cause[sd]?|because|bug|culprit|problem|issue|turns out|noticed|conclu\w+|plan)\b|发现|找到|原因|问题|计划/i

export const withoutThinking = (text: string): string => text.replace(THINK_BLOCK, '')

export function worthOfUserText(kind: Kind): Worth {
  if (kind === 'words' || kind === 'summary' || kind === 'image') return 'user'
  return kind === 'report' ? 'remark' : 'routine'
}

export function worthOfModelText(text: string, kind: 'step' | 'answer'): Worth {
  const said = withoutThinking(text)
  if (DISCOVERY.test(said)) return 'finding'
  const onlyNarrates = sentencesOf(said).every((sentence) => NARRATION.test(sentence))
  return kind === 'step' && onlyNarrates ? 'routine' : 'remark'
}

const changesFiles = (call: Call | undefined): boolean =>
  call?.files.some(({ action }) => action !== 'read') ?? false

export function worthOfResult(call: Call | undefined, verdict: Facts['verdict']): Worth {
  if (verdict === 'refused') return 'user'
  if (verdict === 'failed') return 'routine'
  if (call?.role === 'question' || call?.role === 'plan') return 'user'
  if (call?.role === 'subagent') return 'finding'
  return changesFiles(call) ? 'remark' : 'routine'
}

const isCommand = ({ role }: Call): boolean => role === 'shell' || role === 'code'

/** The failures of calls that have not been made again since, oldest first. */
function openFailures(results: Item[]): Item[] {
  const latest = new Map(results.map((item) => [item.call?.key, item]))
  return results.filter((item) => item.verdict === 'failed' && latest.get(item.call?.key) === item)
}

/** What the model is working from: its last answer, plan and to-do list, and what last went wrong. */
export function standingItems(items: Item[], { planFile }: HostForms): Set<Item> {
  const results = items.filter(({ call }) => call)
  const done = results.filter(({ verdict }) => verdict === 'done')
  const failures = openFailures(results)
  const commands = failures.filter(({ call }) => call && isCommand(call))
  const standing = [
    failures.at(-1),
    items.findLast(({ kind }) => kind === 'answer'),
    results.findLast(({ call }) => call?.role === 'plan'),
    done.findLast(({ call }) => call?.role === 'todo'),
    done.findLast(({ call }) =>
      call?.files.some(({ action, path }) => action === 'write' && planFile?.test(path)),
    ),
    // A mistyped path or an empty search must not push out the test run that the work is about.
    commands.at(-1),
    commands.slice(0, -1).findLast(({ text }) => showsFailure(text)),
  ]
  return new Set(standing.filter((item) => item !== undefined))
}
