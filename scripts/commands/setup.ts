/** `toolcall-guard setup`, which setup.sh and setup.ps1 run. */
import { GuardError } from '../../plugin/errors.ts'
import { restoreAdapter } from '../../plugin/patch/restore.ts'
import { countBrokenConversations } from '../hosts/dsh/history/count.ts'
import { DEFAULT_PROFILES, isLinked, profileFolder } from '../setup/dsh.ts'
import { findHosts, HOST_TITLES, type HostName } from '../setup/hosts.ts'
import { install } from '../setup/install.ts'
import { dshProfiles } from '../setup/registrations.ts'
import { targetsOf } from '../setup/targets.ts'
import { uninstall } from '../setup/uninstall.ts'
import { chooseTargets, forEachTarget, print } from './adapters.ts'
import { patch } from './patch.ts'

export interface SetupOptions {
  host?: HostName
  profile?: string[]
  patchOnly?: boolean
  uninstall?: boolean
  demo?: boolean
}

const HOST_PACKAGES: Record<HostName, string> = { dsh: '@deepseek-ai/dsh', opencode: 'opencode-ai' }

function hostsInScope({ host, profile, patchOnly }: SetupOptions): HostName[] {
  const dshOption = profile ? '--profile' : patchOnly && '--patch-only'
  if (dshOption && host === 'opencode') {
    throw new GuardError(`${dshOption} is for DSH only.`, 'Leave out either it or --host opencode.')
  }
  if (dshOption) return ['dsh']
  return host ? [host] : ['dsh', 'opencode']
}

function presentAmong(scope: HostName[]): HostName[] {
  const present = findHosts()
    .map(({ name }) => name)
    .filter((name) => scope.includes(name))
  if (present.length > 0) return present
  const commands = scope.map((name) => `"npm install -g ${HOST_PACKAGES[name]}"`).join(' or ')
  throw new GuardError(
    `Found no ${scope.map((name) => HOST_TITLES[name]).join(' or ')} on PATH, and no config folder of one.`,
    `Get one with ${commands}, then run this again. --demo needs no host.`,
  )
}

async function mentionBrokenConversations(): Promise<void> {
  const { broken, complete } = await countBrokenConversations()
  if (broken === 0) return
  print(
    `Broken DSH conversations: ${complete ? '' : 'at least '}${broken}. ` +
      'Run "toolcall-guard repair" to list them, and add --write to bring them back.',
  )
}

function restoreUnusedAdapters(): void {
  // Profiles share one adapter, so it stays patched while any of them has the plugin.
  if (dshProfiles().map(profileFolder).some(isLinked)) return
  forEachTarget(chooseTargets({}), ({ file }) => {
    if (restoreAdapter(file)) print(`Restored ${file}`)
  })
}

function remove(scope: HostName[], profiles: string[] = dshProfiles()): void {
  uninstall(targetsOf(scope, profiles), scope.includes('dsh') ? restoreUnusedAdapters : undefined)
  if (!process.exitCode) print('Done. Restart any host that is running.')
}

export async function setup(options: SetupOptions): Promise<void> {
  if (options.demo) return (await import('../hosts/dsh/demo/demo.ts')).runDemo()
  const scope = hostsInScope(options)
  if (options.uninstall) return remove(scope, options.profile)
  const hosts = options.patchOnly ? scope : presentAmong(scope)
  if (options.patchOnly) patch({})
  else install(targetsOf(hosts, options.profile ?? DEFAULT_PROFILES))
  if (hosts.includes('dsh')) await mentionBrokenConversations()
  if (options.patchOnly || process.exitCode) return
  print('Restart any host that is running. "toolcall-guard doctor" checks your model server.')
}
