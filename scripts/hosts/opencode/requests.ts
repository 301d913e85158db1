/** Tells from OpenCode's database whether it has asked a model. */
import { join } from 'node:path'
import type { DatabaseSync } from 'node:sqlite'
import { GuardError } from '../../../plugin/errors.ts'
import { changedAt } from '../../shared/config-files.ts'
import { openCodeDataFolder } from './config.ts'

/** Version 1's table, then version 2's. */
const TABLES = [
  { name: 'message', role: "data ->> 'role'", provider: "data ->> 'providerID'" },
  { name: 'session_message', role: 'type', provider: "data ->> '$.model.providerID'" },
]

/** A reply's row may be written only once it streams, so its time is taken from the prompt before it. */
const repliesSince = ({ name, role, provider }: (typeof TABLES)[number]): string => `
  SELECT DISTINCT ${provider} AS provider FROM ${name} AS reply
  WHERE time_created > :since AND ${role} = 'assistant' AND data ->> 'finish' IS NOT NULL
    AND EXISTS (
      SELECT 1 FROM ${name} WHERE session_id = reply.session_id AND ${role} = 'user'
        AND time_created > :since AND time_created <= reply.time_created
    )`

function open(file: string): DatabaseSync {
  const sqlite = process.getBuiltinModule('node:sqlite')
  if (sqlite) return new sqlite.DatabaseSync(file, { readOnly: true })
  throw new GuardError(
    `OpenCode keeps its conversations in SQLite, which Node ${process.versions.node} cannot read.`,
    'Run this command with Node 22.13 or newer.',
  )
}

export function hasOpenCodeAskedSince(since: number, providers: string[]): boolean {
  const file = join(openCodeDataFolder(), 'opencode.db')
  if ([file, `${file}-wal`].every((path) => changedAt(path) <= since)) return false
  const database = open(file)
  try {
    const exists = database.prepare('SELECT 1 FROM sqlite_master WHERE name = ?')
    const tables = TABLES.filter(({ name }) => exists.get(name))
    if (!tables.length)
      throw new GuardError(`${file} has a layout that is not known.`, 'Update toolcall-guard.')
    return tables
      .flatMap((table) => database.prepare(repliesSince(table)).all({ since }))
      .some(({ provider }) => providers.includes(String(provider)))
  } finally {
    database.close()
  }
}
