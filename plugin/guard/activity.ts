/** Records that the plugin loaded and worked, for each host and version, so that `doctor` can tell when it stops. */
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { type Recognition, recognitionOf } from '../budget/preamble/recognition.ts'
import { stateFolder } from '../paths.ts'
import type { HostProfile } from '../profile.ts'
import type { ChatRequest } from '../protocol/chat.ts'
import { parseObject } from '../protocol/json.ts'
import type { Notices } from './notices.ts'

/** Times are in ISO form. */
export interface Activity {
  /** The profile's name. */
  host: string
  /** Missing when the host did not tell it. */
  version?: string
  loadedAt: string
  guardedAt?: string
  recognition?: Recognition
  /** The latest request to a self-hosted server by an API that is not guarded. */
  unguarded?: { at: string; path: string }
}

const activityFolder = (): string => join(stateFolder(), 'hosts')

function readActivity(file: string): Partial<Activity> | undefined {
  return existsSync(file) ? parseObject<Activity>(readFileSync(file, 'utf8')) : undefined
}

/** One record for each host and version that has loaded the plugin. */
export function readActivities(): Activity[] {
  const names = existsSync(activityFolder()) ? readdirSync(activityFolder()) : []
  return names
    .map((name) => readActivity(join(activityFolder(), name)))
    .filter((record): record is Activity => typeof record?.loadedAt === 'string')
}

export class ActivityRecorder {
  private readonly profile: HostProfile
  private readonly notices: Notices
  private identity: Pick<Activity, 'host' | 'version' | 'loadedAt'> | undefined
  private recognition: Recognition | undefined

  constructor(profile: HostProfile, notices: Notices) {
    this.profile = profile
    this.notices = notices
  }

  /** A host's entry calls this once its hooks are in place. Nothing is recorded before. */
  loaded(version: string | undefined): void {
    this.identity = { host: this.profile.name, version, loadedAt: new Date().toISOString() }
    this.write(() => ({}))
  }

  guarded(request: ChatRequest): void {
    this.write(() => {
      // The first request with tools is the main agent's; a subagent may have a prompt of the user's own.
      if (request.tools?.length) this.recognition ??= recognitionOf(this.profile, request)
      const { recognition } = this
      return { guardedAt: new Date().toISOString(), ...(recognition && { recognition }) }
    })
  }

  unguarded(path: string): void {
    this.write(() => ({ unguarded: { at: new Date().toISOString(), path } }))
  }

  private write(news: () => Partial<Activity>): void {
    const { identity } = this
    if (!identity) return
    this.notices.attempt("the plugin's activity cannot be recorded", () => {
      const name = `${identity.host}-${identity.version ?? 'unknown'}`.replace(/[^\w.-]/g, '_')
      const file = join(activityFolder(), `${name}.json`)
      mkdirSync(activityFolder(), { recursive: true, mode: 0o700 })
      writeFileSync(file, JSON.stringify({ ...readActivity(file), ...identity, ...news() }), {
        mode: 0o600,
      })
    })
  }
}
