/** `toolcall-guard repair`: lists, repairs or restores DSH conversations with repeated or empty call IDs. */
import { repairConversation, undoRepair } from '../hosts/dsh/history/conversation.ts'
import { refuseWhileInUse } from '../hosts/dsh/history/in-use.ts'
import { isCompressed, requireZstd } from '../hosts/dsh/history/log.ts'
import { describeOutcome, type Mode, progressOn, summarize } from '../hosts/dsh/history/report.ts'
import { currentDshHome } from '../hosts/dsh/history/store.ts'
import { findTargets } from '../hosts/dsh/history/targets.ts'

export interface RepairOptions {
  write?: boolean
  undo?: boolean
  json?: boolean
}

export async function repair(paths: string[], { write, undo, json }: RepairOptions): Promise<void> {
  const mode: Mode = undo ? 'undo' : write ? 'write' : 'list'
  const { files, unreadable } = findTargets(paths.length > 0 ? paths : [currentDshHome()])
  if (files.some(isCompressed)) requireZstd()

  const guard = refuseWhileInUse()
  const progress = progressOn(process.stderr, files.length)
  const outcomes = [...unreadable]
  for (const [done, file] of files.entries()) {
    progress.show(done)
    const outcome = undo
      ? undoRepair(file, guard)
      : await repairConversation(file, write ? guard : undefined)
    if (outcome) outcomes.push(outcome)
  }
  progress.clear()

  outcomes.sort((a, b) => (a.date ?? '').localeCompare(b.date ?? ''))
  if (json)
    console.log(JSON.stringify({ mode, checked: files.length, conversations: outcomes }, null, 2))
  else
    console.log(
      [...outcomes.map(describeOutcome), summarize(mode, files.length, outcomes)].join('\n\n'),
    )
  if (outcomes.some(({ reason }) => reason)) process.exitCode = 1
}
