/** The places that load the installed copy, behind one interface for both hosts. */
import { basename } from 'node:path'
import { isLinked, profileFolder, registerInProfile, removeFromProfile } from './dsh.ts'
import { type HostName, openCodeFolder } from './hosts.ts'
import { addLoader, hasLoader, removeLoader } from './opencode.ts'
import type { Receipt, Target } from './receipt.ts'
import { dshRegistrations, openCodeRegistrations, type Registration } from './registrations.ts'

interface Registrar {
  title(folder: string): string
  /** Whether set-up's own registration is there. */
  has(folder: string): boolean
  add(folder: string, receipt: Receipt): void
  remove(folder: string): void
  /** Every registration that holds there, by any route. */
  registrations(folder: string): Registration[]
}

export const REGISTRARS: Record<HostName, Registrar> = {
  dsh: {
    title: (folder) => `DSH profile ${basename(folder)}`,
    has: isLinked,
    add: registerInProfile,
    remove: removeFromProfile,
    registrations: (folder) => dshRegistrations([basename(folder)]),
  },
  opencode: {
    title: () => 'OpenCode',
    has: hasLoader,
    add: addLoader,
    remove: removeLoader,
    registrations: openCodeRegistrations,
  },
}

export function targetsOf(hosts: HostName[], profiles: string[]): Target[] {
  return hosts.flatMap((host) =>
    (host === 'dsh' ? profiles.map(profileFolder) : [openCodeFolder()]).map((folder) => ({
      host,
      folder,
    })),
  )
}

export const otherRoute = ({ host, folder }: Target): Registration | undefined =>
  REGISTRARS[host].registrations(folder).find(({ route }) => route !== 'setup')

export function howToRemove({ route, profile, file }: Registration): string {
  return route === 'dsh plugin'
    ? `run "dsh plugin --profile ${profile} remove toolcall-guard"`
    : `take it out of ${file}`
}
