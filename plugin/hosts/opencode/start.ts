/** What both major versions of OpenCode do first. */
import { loadSettings } from '../../config.ts'
import { missingDependencies } from '../../dependencies.ts'
import { Guard } from '../../guard/guard.ts'
import type { Notices } from '../../guard/notices.ts'
import { openCodeProfile } from './profile.ts'

/** Of the plugin, and of its slash command. */
export const NAME = 'toolcall-guard'

export const COMMAND_DESCRIPTION = 'show the real window and what the guard last did'

/** Tells the user of bad settings, and why there is no guard if there is none. */
export function createGuard(options: unknown, notices: Notices): Guard | undefined {
  const missing = missingDependencies()
  if (missing) {
    notices.say(missing)
    return undefined
  }
  const { settings, problems } = loadSettings(options)
  for (const problem of problems) notices.say(problem)
  return new Guard(openCodeProfile, settings, notices)
}
