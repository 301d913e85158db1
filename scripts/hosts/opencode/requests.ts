/** Tells from OpenCode's database whether it has asked a model. */
import { join } from 'node:path'
import { GuardError } from '../../../plugin/errors.ts'
import { changedAt } from '../../shared/config-files.ts'
import { openCodeDataFolder } from './config.ts'
import { select } from './database.ts'

/** Version 1's table, then version 2's. */
const TABLES = [
  { name: 'message', role: "data ->> 'role'", provider: "data ->> 'providerID'" },
  { name: 'session_message', role: 'type', provider: "data ->> '$.model.providerID'" },
]

/** A reply's row may be written only once it streams, so its time is taken from the prompt before it. */
const repliesSince = ({ name, role, provider }: (typeof TABLES)[number], since: number): string => `
  SELECT DISTINCT ${provider} AS provider FROM ${name} AS reply
  WHERE time_created > ${since} AND ${role} = 'assistant' AND data ->> 'finish' IS NOT NULL
    AND EXISTS (
      SELECT 1 FROM ${name} WHERE session_id = reply.session_id AND ${role} = 'user'
        AND time_created > ${since} AND time_created <= reply.time_created
    )`

export function hasOpenCodeAskedSince(since: number, providers: string[]): boolean {
  const file = join(openCodeDataFolder(), 'opencode.db')
  if ([file, `${file}-wal`].every((path) => changedAt(path) <= since)) return false
  const names = select(file, 'SELECT name FROM sqlite_master').map(({ name }) => name)
  const tables = TABLES.filter(({ name }) => names.includes(name))
  if (!tables.length)
    throw new GuardError(`${file} has a layout that is not known.`, 'Update toolcall-guard.')
  const query = tables.map((table) => repliesSince(table, since)).join(' UNION ')
  return select(file, query).some(({ provider }) => providers.includes(String(provider)))
}
