/** The self-hosted servers and models that the hosts' own settings name. */
import { GuardError } from '../../plugin/errors.ts'
import { isCloudUrl } from '../../plugin/servers/cloud.ts'
import type { Host, HostRoute } from '../hosts/host.ts'
import { HOSTS } from '../hosts/index.ts'
import { bearer, checkedUrl, type Endpoint } from './connection.ts'

export interface Route extends Omit<HostRoute, 'key' | 'headers'>, Endpoint {
  /** The host's name. */
  host: string
}

export interface ServerOptions {
  url?: string
  apiKeyEnv?: string
}

/** Throws a GuardError that names the line if one of the host's files does not parse. */
export const routesOf = (host: Host): Route[] =>
  host
    .routes()
    .filter(({ url }) => !isCloudUrl(url))
    .map(({ key, ...route }) => ({
      ...route,
      host: host.name,
      headers: { ...bearer(key), ...route.headers },
    }))

/** The Chat Completions routes, for work that can do without a host whose settings are broken, which `doctor` reports. */
export function readableRoutes(): Route[] {
  return HOSTS.flatMap((host) => {
    try {
      return routesOf(host).filter(({ unguarded }) => !unguarded)
    } catch {
      return []
    }
  })
}

export const rootOf = (url: string): string => url.replace(/(?:\/v1)?\/*$/, '')

export const isAt = (route: Route, url: string): boolean => rootOf(route.url) === rootOf(url)

/** The key that the user named, or else the one that a host sends to this very URL. */
export function endpointFor(url: string, apiKeyEnv: string | undefined): Endpoint {
  checkedUrl(url)
  if (apiKeyEnv === undefined)
    return { url, headers: readableRoutes().find((route) => isAt(route, url))?.headers ?? {} }
  if (process.env[apiKeyEnv]) return { url, headers: bearer(process.env[apiKeyEnv]) }
  // What was given may be the key itself, so it is not repeated.
  throw new GuardError(
    'The variable that --api-key-env names is not set.',
    "Put the key in an environment variable, and give that variable's name.",
  )
}
