/** Finds the hosts on this machine. */
import { existsSync, statSync } from 'node:fs'
import { delimiter, join, resolve } from 'node:path'
import { configHome } from '../../plugin/paths.ts'
import { currentDshHome as dshHome } from '../hosts/dsh/history/store.ts'

export { dshHome }

export type HostName = 'dsh' | 'opencode'

export interface Host {
  name: HostName
  /** Absent for a host that is not on PATH but has been run, through npx for example. */
  program?: string
}

export const HOST_TITLES: Record<HostName, string> = { dsh: 'DSH', opencode: 'OpenCode' }

export const openCodeFolder = (): string => resolve(configHome(), 'opencode')

const pathFolders = (): string[] => (process.env.PATH ?? '').split(delimiter).filter(Boolean)

export function findOnPath(name: string): string | undefined {
  const extensions = process.platform === 'win32' ? ['.exe', '.cmd', '.bat', '.ps1'] : ['']
  return pathFolders()
    .flatMap((folder) => extensions.map((extension) => resolve(folder, name + extension)))
    .find((file) => existsSync(file) && statSync(file).isFile())
}

export function findHosts(): Host[] {
  const traces: [HostName, string][] = [
    ['dsh', join(dshHome(), 'profiles')],
    ['opencode', openCodeFolder()],
  ]
  return traces.flatMap(([name, trace]) => {
    const program = findOnPath(name)
    return program || existsSync(trace) ? [{ name, program }] : []
  })
}
