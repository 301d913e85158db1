import { homedir } from 'node:os'
import { join } from 'node:path'

/** XDG folders on every system, as OpenCode has it, so that one path serves all docs and both hosts. */
function xdgFolder(variable: string, ...fallback: string[]): string {
  return process.env[variable] || join(homedir(), ...fallback)
}

export const configHome = (): string => xdgFolder('XDG_CONFIG_HOME', '.config')

export const settingsFile = (): string => join(configHome(), 'toolcall-guard', 'config.jsonc')

/** Holds the copy of the package that the set-up script installs. */
export const dataFolder = (): string =>
  join(xdgFolder('XDG_DATA_HOME', '.local', 'share'), 'toolcall-guard')

/** Holds the request log and saved requests. */
export const stateFolder = (): string =>
  join(xdgFolder('XDG_STATE_HOME', '.local', 'state'), 'toolcall-guard')
