/** `toolcall-guard setup`, which setup.sh and setup.ps1 run. */
import { ownCommand } from '../../plugin/command.ts'
import { GuardError } from '../../plugin/errors.ts'
import type { CommandOptions, Host } from '../hosts/host.ts'
import { findHosts, HOSTS, ownerOfOption } from '../hosts/index.ts'
import { titlesOf } from '../hosts/registry.ts'
import { checkRelease } from '../hosts/release.ts'
import { install } from '../setup/install.ts'
import { placesOf } from '../setup/places.ts'
import { uninstall } from '../setup/uninstall.ts'
import { printFindings } from '../shared/finding.ts'
import { print } from '../shared/terminal.ts'

export interface SetupOptions extends CommandOptions {
  host?: string
  uninstall?: boolean
}

function hostsInScope(options: SetupOptions): Host[] {
  const owner = ownerOfOption('setup', options)
  if (!owner) return HOSTS.filter(({ name }) => name === (options.host ?? name))
  if (owner.host.name === (options.host ?? owner.host.name)) return [owner.host]
  throw new GuardError(
    `${owner.flag} is for ${owner.host.title} only.`,
    `Leave out either it or --host ${options.host}.`,
  )
}

function presentAmong(scope: Host[]): Host[] {
  const present = findHosts(scope)
  if (present.length > 0) return present
  const commands = scope.map(({ advice }) => `"${advice.install}"`).join(' or ')
  throw new GuardError(
    `Found no ${titlesOf(scope, 'or')} on PATH, and no config folder of one.`,
    `Get one with ${commands}, then run this again.`,
  )
}

async function installInto(hosts: Host[], options: SetupOptions): Promise<void> {
  await install(placesOf(hosts, options))
  for (const host of hosts) {
    const news = (await host.registrar.afterInstall?.()) ?? []
    const findings = [...checkRelease(host, host.findVersion()), ...news]
    if (findings.length) print(`${host.title}:`)
    printFindings(findings)
  }
  if (process.exitCode) return
  print(
    ...hosts.map(({ title, advice }) => `If ${title} is running, ${advice.restart}.`),
    `To check your model server, run: ${ownCommand()} doctor`,
  )
}

export async function setup(options: SetupOptions): Promise<void> {
  const scope = hostsInScope(options)
  const instead = ownerOfOption('setup', options)?.host.registrar.instead?.(options)
  if (instead) return instead
  if (!options.uninstall) return installInto(presentAmong(scope), options)
  await uninstall(placesOf(scope, options))
  if (!process.exitCode) print('Done. Restart any host that is running.')
}
