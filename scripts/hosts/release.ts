/** How well we know the release of a host that is installed. `setup` and `doctor` both say so. */
import { type Activity, readActivities } from '../../plugin/guard/activity.ts'
import { library } from '../../plugin/libraries.ts'
import { type Finding, pass, runOwn, skip, warn } from '../shared/finding.ts'
import type { Host } from './host.ts'

/** Below this, most of the prompt stays as long as it is. */
const LEAST_PROMPT_SHARE = 0.5

/** The plugin's records for a host, the latest first. With a `version`, those of other versions are left out. */
export const activitiesOf = ({ profile }: Host, version?: string): Activity[] =>
  readActivities()
    .filter((record) => record.host === profile.name)
    .filter((record) => !version || !record.version || record.version === version)
    .sort((a, b) => b.loadedAt.localeCompare(a.loadedAt))

/** A host may keep up two major versions, so each is compared with its own. */
function testedBelow({ tested }: Host, version: string): string | undefined {
  if (tested.includes(version)) return undefined
  const { valid, gt, major } = library('semver')
  if (!valid(version)) return undefined
  const newest = tested.findLast((known) => major(known) <= major(version))
  return newest && gt(version, newest) ? newest : undefined
}

function checkRecognition(host: Host, version: string | undefined): Finding | undefined {
  const recognition = activitiesOf(host, version).find((record) => record.recognition)?.recognition
  if (!recognition) return undefined
  const { promptShare, knownTools, tools } = recognition
  const message = `The plugin recognises ${Math.round(promptShare * 100)}% of ${host.title}'s prompt and ${knownTools} of its ${tools} tools.`
  if (promptShare >= LEAST_PROMPT_SHARE) return pass('recognition', message)
  return warn(
    'recognition',
    `${message} It shortens the rest less well.`,
    'Unless the prompt is your own, update toolcall-guard.',
  )
}

export function checkRelease(host: Host, version: string | undefined): Finding[] {
  const newest = version && testedBelow(host, version)
  const recognition = checkRecognition(host, version)
  if (!newest) return recognition ? [recognition] : []
  return [
    warn(
      'host',
      `${host.title} ${version} is newer than any tested release (${newest}).`,
      `To see whether the plugin works in it, send a message there, then ${runOwn('doctor')}`,
    ),
    recognition ??
      skip(
        'recognition',
        'How much of its prompt and tools the plugin recognises is known after its first request.',
      ),
  ]
}
