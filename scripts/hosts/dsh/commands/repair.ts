/** `toolcall-guard repair`: lists, repairs or restores DSH conversations with repeated or empty call IDs. */

import { progressLine } from '../../../shared/terminal.ts'
import { isPatched } from '../checks.ts'
import { repairConversation, undoRepair } from '../history/conversation.ts'
import { generationsOf } from '../history/formats.ts'
import { refuseWhileInUse } from '../history/in-use.ts'
import { isCompressed } from '../history/log.ts'
import { describeOutcome, type Mode, summarize } from '../history/report.ts'
import { currentDshHome } from '../history/store.ts'
import { findTargets } from '../history/targets.ts'
import { requireZstd } from '../history/zstd.ts'
import { dshRegistrations } from '../registrations.ts'

export interface RepairOptions {
  write?: boolean
  undo?: boolean
  json?: boolean
}

const QUIET_MS = 1000

function isGuarded(): boolean {
  try {
    return dshRegistrations().length > 0 || isPatched()
  } catch {
    // Set-up names the file that does not parse, and the repair's own report must not be lost to it.
    return false
  }
}

export async function repair(paths: string[], { write, undo, json }: RepairOptions): Promise<void> {
  const mode: Mode = undo ? 'undo' : write ? 'write' : 'list'
  const { files, unreadable } = findTargets(paths.length > 0 ? paths : [currentDshHome()])
  if (files.some(isCompressed)) requireZstd()

  const guard = refuseWhileInUse()
  const progress = progressLine(QUIET_MS)
  const outcomes = [...unreadable]
  for (const [done, file] of files.entries()) {
    progress.show(`Checked ${done} of ${files.length} conversations`)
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
