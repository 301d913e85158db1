import { loadSettings, type Settings } from '../../plugin/config.ts'
import { printable } from '../../plugin/errors.ts'

/** The user's settings. As in the hosts, a bad entry is named and ignored. */
export function settingsWithWarnings(): Settings {
  const { settings, problems } = loadSettings()
  for (const problem of problems) console.error(`toolcall-guard: ${printable(problem)}`)
  return settings
}
