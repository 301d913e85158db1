/** Checks a host's install: its version, the plugin, DSH's adapter and DSH's conversations. */
import { exec } from 'node:child_process'
import { existsSync } from 'node:fs'
import { homedir } from 'node:os'
import { promisify } from 'node:util'
import type { Settings } from '../../../plugin/config.ts'
import { adapterStatus } from '../../../plugin/patch/status.ts'
import { isTurnedOff } from '../../../plugin/switches.ts'
import { forShell } from '../../../plugin/text.ts'
import { countBrokenConversations } from '../../hosts/dsh/history/count.ts'
import { type DshInstall, findDshInstalls } from '../../hosts/dsh/locate.ts'
import { dshHome, HOST_TITLES, type Host, type HostName } from '../../setup/hosts.ts'
import { installedCopy } from '../../setup/locations.ts'
import { dshProfiles, findRegistrations } from '../../setup/registrations.ts'
import { loadsPluginHere } from '../opencode-settings.ts'
import { type Finding, fail, failureFrom, pass, RUN_SETUP, warn } from './finding.ts'

const VERSION_TIMEOUT_MS = 30_000

/** What the checks of a server need to know of a host that uses it. */
export interface HostState {
  name: HostName
  version?: string
  /** Its calls are repaired, by the plugin or by the patch. */
  repairs: boolean
  /** Its requests are fitted. */
  fits: boolean
}

/** Through a shell, since on Windows the command may be a batch file, and away from the working folder. */
async function openCodeVersion(): Promise<string | undefined> {
  const running = promisify(exec)('opencode --version', {
    cwd: homedir(),
    timeout: VERSION_TIMEOUT_MS,
  })
  running.child.stdin?.end()
  const { stdout } = await running.catch(() => ({ stdout: '' }))
  return /\d+\.\d+\.\d+\S*/.exec(stdout)?.[0]
}

function checkVersion({ name, program }: Host, version: string | undefined): Finding {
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
    `If you still use ${HOST_TITLES[name]}, put it on PATH.`,
  )
}

function checkPlugin(name: HostName, isNeeded: boolean): { finding: Finding; loads: boolean } {
  const absent = (message: string, next: string) => ({
    finding: (isNeeded ? fail : warn)('plugin', message, next),
    loads: false,
  })
  const registrations = findRegistrations(name)
  const setUp = `${RUN_SETUP} --host ${name}`
  if (!registrations.length && !(name === 'opencode' && loadsPluginHere())) {
    return absent(
      'The plugin is not registered, so no request is fitted to the window.',
      `To install it, ${setUp}`,
    )
  }
  if (registrations.some(({ route }) => route === 'setup') && !existsSync(installedCopy())) {
    const message = `The plugin is registered, but its copy in ${installedCopy()} is gone.`
    return { finding: fail('plugin', message, `To install it again, ${setUp}`), loads: false }
  }
  if (isTurnedOff())
    return absent(
      'The plugin is registered, but TOOLCALL_GUARD=off turns it off.',
      'Unset TOOLCALL_GUARD.',
    )

  const profiles = registrations.flatMap(({ profile }) => profile ?? [])
  const isEverywhere = name !== 'dsh' || profiles.length < registrations.length
  if (isEverywhere) return { finding: pass('plugin', 'The plugin is registered.'), loads: true }
  const missing = dshProfiles().filter((profile) => !profiles.includes(profile))
  const message = `The plugin is registered in ${[...new Set(profiles)].join(', ')}`
  const add = `To add it, ${RUN_SETUP} --profile ${missing.map((profile) => forShell(profile, 'PROFILE')).join(' ')}`
  const finding = missing.length
    ? warn('plugin', `${message}, but not in ${missing.join(', ')}.`, add)
    : pass('plugin', `${message}.`)
  return { finding, loads: true }
}

function checkAdapter(
  { adapter, version }: DshInstall,
  hasPlugin: boolean,
): { finding: Finding; patched: boolean } {
  if (!adapter)
    return {
      finding: fail('adapter', `DSH ${version} has no pi-ai adapter.`, 'Reinstall DSH.'),
      patched: false,
    }
  const { state, piAiVersion, tested, writable, problem } = adapterStatus(adapter)
  const subject = `The adapter (pi-ai ${piAiVersion ?? 'of unknown version'}${tested ? '' : ', untested'})`
  const patched = state === 'patched' || state === 'outdated'
  const finding = (): Finding => {
    if (state === 'patched') return pass('adapter', `${subject} is patched.`)
    const fault = state === 'outdated' ? 'has an older patch' : 'is not patched'
    if (writable && !problem) {
      if (hasPlugin)
        return pass('adapter', `${subject} ${fault}; the plugin patches it when DSH next starts.`)
      return warn(
        'adapter',
        `${subject} ${fault}.`,
        `The plugin patches it. To patch it without, run: toolcall-guard patch`,
      )
    }
    const cause = problem ? 'cannot be patched as it is' : `${fault} and is read-only`
    if (hasPlugin && state !== 'modified')
      return pass('adapter', `${subject} ${cause}; the plugin repairs calls in process instead.`)
    return warn(
      'adapter',
      `${subject} ${cause}.`,
      problem ?? `The plugin needs no patch; to install it, ${RUN_SETUP}`,
    )
  }
  return { finding: finding(), patched }
}

async function checkConversations(): Promise<Finding[]> {
  const { broken, complete } = await countBrokenConversations()
  if (!broken) return complete ? [pass('conversations', 'No stored conversation is broken.')] : []
  const count = `${complete ? '' : 'At least '}${broken} stored conversation${broken === 1 ? ' has' : 's have'}`
  return [
    warn(
      'conversations',
      `${count} repeated or empty call IDs and will not load.`,
      'Stop DSH, then run: toolcall-guard repair --write',
    ),
  ]
}

/** `isNeeded` is whether the host uses a self-hosted server. */
export async function checkHost(
  host: Host,
  settings: Settings,
  isNeeded: boolean,
): Promise<{ findings: Finding[]; state: HostState }> {
  const { name, program } = host
  // The first install is the one on PATH, or else the one that last ran.
  const [install] = name === 'dsh' ? findDshInstalls(dshHome()) : []
  const version = name === 'dsh' ? install?.version : program && (await openCodeVersion())
  const findings = [checkVersion(host, version)]
  const attempt = <Result extends { finding: Finding }>(
    check: Finding['check'],
    run: () => Result,
  ): Result | undefined => {
    try {
      const result = run()
      findings.push(result.finding)
      return result
    } catch (error) {
      findings.push(failureFrom(check, error))
      return undefined
    }
  }
  const isPatched = (): boolean =>
    Boolean(install?.adapter && adapterStatus(install.adapter).state === 'patched')
  // The patch alone is a supported way to use DSH.
  const loads = attempt('plugin', () => checkPlugin(name, isNeeded && !isPatched()))?.loads ?? false
  const patched =
    (install && attempt('adapter', () => checkAdapter(install, loads))?.patched) ?? false
  if (name === 'dsh') findings.push(...(await checkConversations()))
  const repairs = loads ? settings.repair : patched && !isTurnedOff()
  return { findings, state: { name, version, repairs, fits: loads && settings.budget } }
}
