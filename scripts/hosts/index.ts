/** The registry's hosts with their code loaded. Commands import this; declarations need only the registry. */
import { existsSync } from 'node:fs'
import { findOnPath } from '../shared/programs.ts'
import type { CommandOptions, Host } from './host.ts'
import { HOST_ENTRIES } from './registry.ts'

export const HOSTS: Host[] = await Promise.all(
  HOST_ENTRIES.map(async (entry) => ({ ...entry, ...(await entry.load()) })),
)

/** By its name, or by its profile's, as in the request log. */
export const hostNamed = (name: string | undefined): Host | undefined =>
  HOSTS.find((host) => host.name === name || host.profile.name === name)

/** The hosts that are on PATH or have been run, through npx for example. */
export const findHosts = (among: Host[] = HOSTS): Host[] =>
  among.filter((host) => findOnPath(host.name) || existsSync(host.traceFolder()))

/** The host that one of the given options is for, with that option's flag. */
export function ownerOfOption(
  command: 'setup' | 'status',
  given: CommandOptions,
): { host: Host; flag: string | undefined } | undefined {
  for (const host of HOSTS) {
    const option = host.options?.[command].find((own) => given[own.attributeName()] !== undefined)
    if (option) return { host, flag: option.long }
  }
  return undefined
}
