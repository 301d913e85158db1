/** Both hosts link a bare folder without installing anything. An import would then stop DSH, or stall OpenCode. */
import { packageRoot } from './package.ts'
import { findPackage } from './patch/resolve.ts'

/** What to tell the user if the dependencies are not installed. One stands for all, to keep start-up quick. */
export function missingDependencies(): string | undefined {
  if (findPackage(packageRoot, 'eventsource-parser')) return undefined
  return `the plugin is off, because it lacks its dependencies. Run "npm ci --omit=dev" in ${packageRoot} and restart.`
}
