/** Which DSH the user runs. */
import { isAtLeast, versionOnPath } from '../../shared/programs.ts'
import { currentDshHome } from './history/store.ts'
import { type DshInstall, findDshInstalls } from './locate.ts'

const onPath = (): string | undefined =>
  versionOnPath('dsh', /^@deepseek-ai\/dsh$/, { DSH_HOME: currentDshHome() })

/** The one on PATH, or else the one that last ran. */
export function currentInstall(): DshInstall | undefined {
  const version = onPath()
  return findDshInstalls(currentDshHome()).find((found) => !version || found.version === version)
}

export const dshVersion = (): string | undefined => onPath() ?? currentInstall()?.version

/** From 0.1.7 on, DSH keeps all settings in patch files. */
export const hasDroppedSettingsFile = (): boolean => isAtLeast(dshVersion(), '0.1.7')
