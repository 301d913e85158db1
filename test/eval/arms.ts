/** An arm is one way to run a host: stock or guarded, with a window. */
import { DSH, DSH_02, patchableDsh } from '../support/dsh.ts'
import { OPENCODE_2 } from '../support/opencode.ts'
import { PI } from '../support/pi.ts'

export const SMALL_WINDOW = 4096

/** `patchable` gives the copy of the host that a guarded run uses, if the plugin patches it. */
export const HOSTS = {
  dsh: { ...DSH, version: DSH_02, patchable: patchableDsh },
  opencode: { ...OPENCODE_2, patchable: undefined },
  pi: { ...PI, patchable: undefined },
}
export type Host = keyof typeof HOSTS

export interface Arm {
  guarded: boolean
  window: number
}

/** The plugin as guarded arms get it. */
export interface Build {
  /** A copy of a dist folder, so that building anew does not disturb a run. */
  dist: string
  settings: object
}

export const nameOfArm = ({ guarded }: Arm): string => (guarded ? 'guarded' : 'stock')
