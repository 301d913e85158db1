/** The places that load the installed copy. */
import type { CommandOptions, Host, Registration } from '../hosts/host.ts'
import type { Target } from '../shared/receipt.ts'

export interface Place {
  host: Host
  folder: string
}

export const placesOf = (hosts: Host[], options: CommandOptions = {}): Place[] =>
  hosts.flatMap((host) => host.registrar.folders(options).map((folder) => ({ host, folder })))

export const targetOf = ({ host, folder }: Place): Target => ({ host: host.name, folder })

export const otherRoute = ({ host, folder }: Place): Registration | undefined =>
  host.registrar.registrationsIn(folder).find(({ route }) => route !== 'setup')
