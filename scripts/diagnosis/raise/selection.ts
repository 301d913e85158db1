/** Selects a model in the hosts' settings, or shows how to, and takes that back. */
import { appendFileSync, mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { GuardError } from '../../../plugin/errors.ts'
import { writeAtomically } from '../../../plugin/files/atomic.ts'
import { removeFile } from '../../../plugin/files/remove.ts'
import { COMFORTABLE_WINDOW } from '../../../plugin/guard/messages.ts'
import { stateFolder } from '../../../plugin/paths.ts'
import { parseObject } from '../../../plugin/protocol/json.ts'
import { isSameModel } from '../../../plugin/servers/ollama-api.ts'
import type { Host } from '../../hosts/host.ts'
import { findHosts, HOSTS } from '../../hosts/index.ts'
import { readText } from '../../shared/config-files.ts'
import { changeSettings, type FileEdit, undoEdits } from '../../shared/edit/settings.ts'
import { runOwn } from '../../shared/finding.ts'
import { wrap, wrapAdvice } from '../../shared/terminal.ts'
import { isAt, type Route } from '../routes.ts'

export interface Choice {
  url: string
  model: string
  window: number
  /** The model that it was made from. */
  base: string
}

/** The edits of each `--use`, oldest first. They may hold the keys that the settings hold. */
const recordFile = (): string => join(stateFolder(), 'raise.json')

function readRecord(): FileEdit[][] {
  const text = readText(recordFile())
  const record = text ? parseObject(text) : []
  if (Array.isArray(record)) return record
  throw new GuardError(
    `${recordFile()} is damaged.`,
    "Delete it, and change the hosts' settings back by hand if need be.",
  )
}

function writeRecord(record: FileEdit[][]): void {
  if (!record.length) {
    removeFile(recordFile())
    return
  }
  mkdirSync(stateFolder(), { recursive: true, mode: 0o700 })
  // The new content gets the mode of the file that it replaces.
  appendFileSync(recordFile(), '', { mode: 0o600 })
  writeAtomically(recordFile(), JSON.stringify(record))
}

/** Without the plugin, a host that is told a small window starves the reply or compacts for ever. */
const declaredOf = ({ window }: Choice): number | undefined =>
  window >= COMFORTABLE_WINDOW ? window : undefined

const entryOf = (route: Route, model: string): string | undefined =>
  route.models.find(({ id }) => isSameModel(id, model))?.id

function routeOf(host: Host, choice: Choice, routes: Route[]): Route | undefined {
  const own = routes.filter((route) => route.host === host.name && isAt(route, choice.url))
  return own.find((route) => entryOf(route, choice.base)) ?? own[0]
}

function snippetLines(host: Host, choice: Choice, route: Route | undefined): string[] {
  const { intro, text } = host.advice.snippet({ ...choice, window: declaredOf(choice) }, route)
  const lines = text.trimEnd().split('\n')
  return [...wrap(intro), '', ...lines.map((line) => `    ${line}`), '']
}

export function selectionLines(choice: Choice, routes: Route[]): string[] {
  const found = findHosts()
  return (found.length ? found : HOSTS).flatMap((host) =>
    snippetLines(host, choice, routeOf(host, choice, routes)),
  )
}

/** Changes only the hosts that already use this server. Returns what to tell the user. */
export function useInHosts(choice: Choice, routes: Route[]): string[] {
  const users = HOSTS.flatMap((host) => {
    const route = routeOf(host, choice, routes)
    return route ? [{ host, route }] : []
  })
  if (!users.length)
    return [
      ...wrap("No host's settings name this server, so none was changed."),
      '',
      ...selectionLines(choice, routes),
    ]

  const { model } = choice
  const record = readRecord()
  const edits = changeSettings(
    users.flatMap(({ host, route }) =>
      host.selectModel(
        { model, window: declaredOf(choice), like: entryOf(route, choice.base) },
        route,
      ),
    ),
  )
  if (edits.length) writeRecord([...record, edits])
  const told = users.flatMap(({ host, route }) =>
    wrap(
      `${host.title} now starts with ${model}. ${host.advice.switchModel(route.provider, model)}`,
    ),
  )
  const changed = edits.flatMap(({ file }) => wrap(file, '  Changed: '))
  const undo = edits.length
    ? wrapAdvice(`To change the settings back, ${runOwn('raise --undo')}`)
    : []
  return [...told, ...changed, '', ...undo]
}

export function undoUse(): string[] {
  const record = readRecord()
  const edits = record.pop()
  if (!edits) return ['There is nothing to undo: "raise --use" has changed no settings.']
  undoEdits(edits)
  writeRecord(record)
  return [
    ...edits.flatMap(({ file }) => wrap(`Changed ${file} back.`)),
    'The model is still in Ollama.',
  ]
}
