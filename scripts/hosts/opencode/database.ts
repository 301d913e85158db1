/** Reads OpenCode's SQLite database, and changes nothing in it. */
import { execSync } from 'node:child_process'
import { dirname } from 'node:path'
import { GuardError } from '../../../plugin/errors.ts'

type Row = Record<string, unknown>

const TIMEOUT_MS = 30_000

/** OpenCode needs no Node, so its users may have one without SQLite. It is built with Bun, which it becomes under BUN_BE_BUN. */
function selectWithOpenCode(file: string, query: string): Row[] {
  const script = `
    const { Database } = require('bun:sqlite')
    const database = new Database(${JSON.stringify(file)}, { readonly: true })
    console.log(JSON.stringify(database.query(${JSON.stringify(query)}).all()))`
  try {
    const output = execSync('opencode -', {
      // Bun would obey a bunfig.toml in the working folder.
      cwd: dirname(file),
      env: { ...process.env, BUN_BE_BUN: '1' },
      input: script,
      stdio: 'pipe',
      timeout: TIMEOUT_MS,
    })
    return JSON.parse(output.toString())
  } catch {
    throw new GuardError(
      `OpenCode keeps its conversations in SQLite, which Node ${process.versions.node} cannot read.`,
      'Run this command with Node 22.13 or newer.',
    )
  }
}

export function select(file: string, query: string): Row[] {
  const sqlite = process.getBuiltinModule('node:sqlite')
  if (!sqlite) return selectWithOpenCode(file, query)
  const database = new sqlite.DatabaseSync(file, { readOnly: true })
  try {
    return database.prepare(query).all()
  } finally {
    database.close()
  }
}
