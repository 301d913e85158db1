/** `toolcall-guard repair`: lists, repairs or restores DSH conversations with repeated or empty call IDs. */

import { readActivities } from '../../plugin/guard/activity.ts'
import { repairConversation, undoRepair } from '../hosts/dsh/history/conversation.ts'
import { generationsOf } from '../hosts/dsh/history/formats.ts'
import { refuseWhileInUse } from '../hosts/dsh/history/in-use.ts'
import { isCompressed } from '../hosts/dsh/history/log.ts'
import { describeOutcome, type Mode, progressOn, summarize } from '../hosts/dsh/history/report.ts'
import { currentDshHome } from '../hosts/dsh/history/store.ts'
import { findTargets } from '../hosts/dsh/history/targets.ts'
import { requireZstd } from '../hosts/dsh/history/zstd.ts'

export interface RepairOptions {
  write?: boolean
  undo?: boolean
  json?: boolean
}

const isGuarded = (): boolean => readActivities().some(({ host }) => host === 'DSH')

export async function repair(paths: string[], { write, undo, json }: RepairOptions): Promise<void> {
  const mode: Mode = undo ? 'undo' : write ? 'write' : 'list'
  const { files, unreadable } = findTargets(paths.length > 0 ? paths : [currentDshHome()])
  if (files.some(isCompressed)) requireZstd()

  const guard = refuseWhileInUse()
  const progress = progressOn(process.stderr, files.length)
  const outcomes = [...unreadable]
  for (const [done, file] of files.entries()) {
    progress.show(done)
    // A file may have been repaired before DSH converted it.
    const found = undo
      ? [...generationsOf(file).earlier, file].map((each) => undoRepair(each, guard))
      : [await repairConversation(file, write ? guard : undefined)]
    outcomes.push(...found.filter((outcome) => outcome !== undefined))
  }
  progress.clear()

  outcomes.sort((a, b) => (a.date ?? '').localeCompare(b.date ?? ''))
  if (json)
    console.log(JSON.stringify({ mode, checked: files.length, conversations: outcomes }, null, 2))
  else
    console.log(
      [...outcomes.map(describeOutcome), summarize(mode, files.length, outcomes, isGuarded)].join(
        '\n\n',
      ),
    )
  if (outcomes.some(({ reason }) => reason)) process.exitCode = 1
}
