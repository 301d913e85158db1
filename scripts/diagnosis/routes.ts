/** The self-hosted servers and models that the hosts' own settings name. */
import { GuardError } from '../../plugin/errors.ts'
import { isCloudUrl } from '../../plugin/servers/cloud.ts'
import type { HostName } from '../setup/hosts.ts'
import { bearer, checkedUrl, type Endpoint } from './connection.ts'
import { dshRoutes } from './dsh-settings.ts'
import { openCodeRoutes } from './opencode-settings.ts'

export interface Route extends Endpoint {
  host: HostName
  provider: string
  /** The file to edit. */
  file: string
  /** By the name that the server is sent, with the window that the host is told. */
  models: { id: string; window?: number }[]
  /** The host's default model, if this route has it. */
  selected?: string
  /** Only the working folder's config names this remote URL, so it is not asked unless the user names it too. */
  fromProject?: boolean
  /** Why the host may fail to use the route. */
  problem?: GuardError
}

export interface ServerOptions {
  url?: string
  apiKeyEnv?: string
}

/** Throws a GuardError that names the line if one of the host's files does not parse. */
export const routesOf = (host: HostName): Route[] =>
  (host === 'dsh' ? dshRoutes() : openCodeRoutes()).filter(({ url }) => !isCloudUrl(url))

/** For work that can do without a host whose settings are broken, which `doctor` reports. */
export function readableRoutes(): Route[] {
  return (['dsh', 'opencode'] as const).flatMap((host) => {
    try {
      return routesOf(host)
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
