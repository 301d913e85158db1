/** Tells from pi's conversations whether it has asked a model. */
import { join } from 'node:path'
import { library } from '../../../plugin/libraries.ts'
import { parseObject } from '../../../plugin/protocol/json.ts'
import { changedAt, readText } from '../../shared/config-files.ts'
import { resolveFrom } from '../../shared/locations.ts'
import { piFolder, piSettings } from './settings.ts'

/** A reply's time is that of its request. */
interface Message {
  role?: string
  provider?: string
  stopReason?: string
  timestamp?: number
}

/** Such a reply may have ended before anything was sent. */
const UNSENT = ['error', 'aborted']

function sessionsFolder(): string {
  const custom = process.env.PI_CODING_AGENT_SESSION_DIR || piSettings().sessionDir
  return custom ? resolveFrom(process.cwd(), String(custom)) : join(piFolder(), 'sessions')
}

export function hasPiAskedSince(since: number, providers: string[]): boolean {
  const isNewReply = (line: string): boolean => {
    const {
      role,
      provider = '',
      stopReason = '',
      timestamp = 0,
    } = parseObject<{ message: Message }>(line)?.message ?? {}
    return (
      role === 'assistant' &&
      timestamp > since &&
      providers.includes(provider) &&
      !UNSENT.includes(stopReason)
    )
  }
  return library('fast-glob')
    .sync('{*,*/*}.jsonl', { cwd: sessionsFolder(), absolute: true, suppressErrors: true })
    .filter((file) => changedAt(file) > since)
    .some((file) => readText(file).split('\n').some(isNewReply))
}
