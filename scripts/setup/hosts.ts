import { HOST_ENTRIES } from '../hosts/registry.ts'

export { findOnPath } from '../shared/programs.ts'

export type HostName = string

export const HOST_TITLES: Record<HostName, string> = Object.fromEntries(
  HOST_ENTRIES.map(({ name, title }) => [name, title]),
)
