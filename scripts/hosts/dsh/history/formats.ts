/** The formats of DSH's conversation files. Converting a conversation writes a new file and leaves the old one unused. */
import { readdirSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { GuardError } from '../../../../plugin/errors.ts'

/** As written by DSH 0.1.0, 0.1.5 and 0.2.1. */
const KNOWN_VERSIONS = [0, 3, 4]
const NEWEST = Math.max(...KNOWN_VERSIONS)

const LOG_NAME = /^session(?:\.v([1-9]\d*))?\.jsonl(?:\.zstd)?$/
/** A later format need not be JSON lines. */
const LATER_NAME = /^session\.v([1-9]\d*)(?:\.[a-z]\w*){1,2}$/

export class UnknownFormat extends GuardError {
  readonly version: string

  constructor(version: unknown) {
    const named = JSON.stringify(version) ?? 'none'
    super(
      `It has format version ${named}, and this release knows only ${KNOWN_VERSIONS.join(', ')}.`,
      Number(version) < NEWEST
        ? 'Continue it once in the newest DSH, which converts it.'
        : 'Update toolcall-guard.',
    )
    this.version = named
  }
}

export function requireKnown(version: unknown): void {
  if (!KNOWN_VERSIONS.some((known) => known === version)) throw new UnknownFormat(version)
}

/** The version that a file's name states. Nothing, if DSH would not take it for a conversation. */
export function versionOf(file: string): number | undefined {
  const usual = LOG_NAME.exec(basename(file))
  if (usual) return Number(usual[1] ?? 0)
  const later = Number(LATER_NAME.exec(basename(file))?.[1])
  return later > NEWEST ? later : undefined
}

/** Of the names in a conversation's folder, those that DSH reads. */
export function liveAmong(names: string[]): string[] {
  const newest = Math.max(...names.flatMap((name) => versionOf(name) ?? []))
  return names.filter((name) => versionOf(name) === newest)
}

/** The files that DSH has converted `file` from, and the one that it has converted it to. */
export function generationsOf(file: string): { earlier: string[]; successor?: string } {
  const own = versionOf(file)
  if (own === undefined) return { earlier: [] }
  const names = readdirSync(dirname(file))
  const live = liveAmong(names)
  return {
    earlier: names
      .filter((name) => (versionOf(name) ?? own) < own)
      .map((name) => join(dirname(file), name)),
    successor: live.includes(basename(file)) ? undefined : live[0],
  }
}
