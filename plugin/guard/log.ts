/** A bounded record of each request's sizes, and on request its body. Only the user can read either. */
import {
  appendFileSync,
  mkdirSync,
  readdirSync,
  renameSync,
  statSync,
  writeFileSync,
} from 'node:fs'
import { join } from 'node:path'
import type { Report } from '../budget/report.ts'
import { removeFile } from '../files/remove.ts'
import { stateFolder } from '../paths.ts'
import type { ChatRequest } from '../protocol/chat.ts'
import { isJsonObject } from '../protocol/json.ts'
import type { Server } from '../servers/server.ts'
import type { WindowSource } from './window.ts'

const MAX_LOG_BYTES = 2 ** 20
const SAVED_REQUESTS = 20
const CREDENTIAL_FIELD = /keys?$|key_?id|secret|passw|auth|credential|cookie|token$|headers/i

/** How often the guard stepped in during one step. */
export interface Interventions {
  /** Calls that came as text. */
  rescued?: number
  mended?: number
  /** The kind of fault behind each further request. */
  retries?: string[]
  /** The template rules that the request was changed for. */
  suited?: string[]
  /** The kind of fault that the turn ended with. */
  stopped?: string
}

/** One line of the log. */
export interface LogEntry {
  time: string
  host: string
  model: string
  server?: Server['kind']
  source?: WindowSource
  probes: number
  probeMs: number
  /** Missing when the window was unknown and the request went untouched. */
  report?: Report
  interventions?: Interventions
}

export const logFile = (): string => join(stateFolder(), 'requests.jsonl')

export const olderLogFile = (): string => join(stateFolder(), 'requests.old.jsonl')

export const savedRequestsFolder = (): string => join(stateFolder(), 'requests')

export function appendToLog(entry: LogEntry): void {
  const file = logFile()
  mkdirSync(stateFolder(), { recursive: true, mode: 0o700 })
  if ((statSync(file, { throwIfNoEntry: false })?.size ?? 0) > MAX_LOG_BYTES)
    renameSync(file, olderLogFile())
  appendFileSync(file, `${JSON.stringify(entry)}\n`, { mode: 0o600 })
}

/** What the model is sent. A parameter or an argument there may well be called `key`. */
const PROMPT_FIELDS = ['messages', 'tools', 'response_format']

function withoutCredentials(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withoutCredentials)
  if (!isJsonObject(value)) return value
  const fields = Object.entries(value).filter(([field]) => !CREDENTIAL_FIELD.test(field))
  return Object.fromEntries(
    fields.map(([field, inner]) => [
      field,
      PROMPT_FIELDS.includes(field) ? inner : withoutCredentials(inner),
    ]),
  )
}

let saved = 0

/** Headers are never saved. Some gateways take a key in the body too, at any depth. */
export function saveRequest(request: ChatRequest): void {
  const folder = savedRequestsFolder()
  mkdirSync(folder, { recursive: true, mode: 0o700 })
  const body = withoutCredentials(request)
  const name = `request-${new Date().toISOString().replaceAll(':', '-')}-${process.pid}-${++saved}.json`
  writeFileSync(join(folder, name), JSON.stringify(body), { mode: 0o600 })
  const ours = readdirSync(folder).filter((file) => /^request-\d{4}-.*\.json$/.test(file))
  for (const old of ours.sort().slice(0, -SAVED_REQUESTS)) removeFile(join(folder, old))
}
