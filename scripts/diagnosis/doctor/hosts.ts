/** Checks a host's install: its version, the plugin, its routes and what the plugin has done in it. */
import { existsSync } from 'node:fs'
import type { Settings } from '../../../plugin/config.ts'
import { isTurnedOff } from '../../../plugin/switches.ts'
import type { Host, Registration } from '../../hosts/host.ts'
import { checkRelease } from '../../hosts/release.ts'
import {
  type Check,
  type Finding,
  fail,
  failureFrom,
  pass,
  runOwn,
  warn,
} from '../../shared/finding.ts'
import { installedCopy } from '../../shared/locations.ts'
import { findOnPath } from '../../shared/programs.ts'
import { type Route, routesOf } from '../routes.ts'
import { checkActivity } from './activity.ts'
import { checkLog } from './log.ts'
import { checkRoutes, obstacleOf } from './routes.ts'

/** What the checks of a server need to know of a host that uses it. */
export interface HostState extends Host {
  version?: string | undefined
  /** Its calls are repaired, by the plugin or otherwise. */
  repairs: boolean
  /** Its requests are fitted. */
  fits: boolean
}

function checkVersion({ name, title }: Host, version: string | undefined): Finding {
  const program = findOnPath(name)
  if (version) return pass('host', `Version ${version}${program ? `, at ${program}` : ''}.`)
  if (program)
    return warn(
      'host',
      `${program} does not tell its version.`,
      `To see why, run: ${name} --version`,
    )
  return warn(
    'host',
    `Found its settings, but no "${name}" on PATH.`,
    `If you still use ${title}, put it on PATH.`,
  )
}

/** It passes only if the host should load the plugin. */
function checkPlugin({ name }: Host, registrations: Registration[], isNeeded: boolean): Finding {
  const absent = isNeeded ? fail : warn
  const setUp = (): string => runOwn(`setup --host ${name}`)
  if (!registrations.length)
    return absent(
      'plugin',
      'The plugin is not registered, so no request is fitted to the window.',
      `To install it, ${setUp()}`,
    )
  if (registrations.some(({ route }) => route === 'setup') && !existsSync(installedCopy()))
    return fail(
      'plugin',
      `The plugin is registered, but its copy in ${installedCopy()} is gone.`,
      `To install it again, ${setUp()}`,
    )
  if (isTurnedOff())
    return absent(
      'plugin',
      'The plugin is registered, but TOOLCALL_GUARD=off turns it off.',
      'Unset TOOLCALL_GUARD.',
    )
  const profiles = new Set(registrations.map(({ profile }) => profile))
  const place = profiles.has(undefined) ? '' : ` in ${[...profiles].join(', ')}`
  return pass('plugin', `The plugin is registered${place}.`)
}

/** `routes` are those whose servers may be asked. */
export async function checkHost(
  host: Host,
  settings: Settings,
): Promise<{ findings: Finding[]; state: HostState; routes: Route[] }> {
  const version = host.findVersion()
  const failures: Finding[] = []
  const attempt = <Result>(check: Check, read: () => Result): Result | undefined => {
    try {
      return read()
    } catch (error) {
      failures.push(failureFrom(check, error))
      return undefined
    }
  }
  const registrations = attempt('plugin', () => host.registrations())
  const routes = attempt('route', () => routesOf(host))
  const repairsAlone = attempt('adapter', () => host.repairsAlone?.()) ?? false
  const isNeeded = Boolean(routes?.length) && !repairsAlone
  const plugin = registrations && checkPlugin(host, registrations, isNeeded)
  const loads = plugin?.verdict === 'pass'

  const findings = [
    checkVersion(host, version),
    ...(plugin ? [plugin] : []),
    ...failures,
    ...(loads && routes ? checkActivity(host, version, registrations ?? [], routes) : []),
    ...checkRelease(host, version),
    ...((await host.checks?.({ pluginLoads: loads })) ?? []),
    ...(routes ? checkRoutes(routes) : []),
    ...checkLog(host, routes ?? []),
  ]
  const repairs = loads ? settings.repair : repairsAlone && !isTurnedOff()
  return {
    // A file that does not parse fails more than one check, and profiles can share a fault.
    findings: [...new Map(findings.map((finding) => [finding.message, finding])).values()],
    state: { ...host, version, repairs, fits: loads && settings.budget },
    routes: routes?.filter((route) => !obstacleOf(route)) ?? [],
  }
}
