/** The checks that only DSH has: its profiles, its settings files, its adapter and its conversations. */
import { existsSync } from 'node:fs'
import { adapterStatus } from '../../../plugin/patch/status.ts'
import { forShell } from '../../../plugin/text.ts'
import { type Finding, fail, failureFrom, pass, runOwn, skip, warn } from '../../shared/finding.ts'
import { countBrokenConversations } from './history/count.ts'
import { currentDshHome } from './history/store.ts'
import { dshProfiles, dshRegistrations, patchFileIn } from './registrations.ts'
import { launchSettingsFile, settingsFile } from './settings.ts'
import { currentInstall, dshVersion, hasDroppedSettingsFile } from './version.ts'

function checkProfiles(): Finding[] {
  const served = dshRegistrations().map(({ profile }) => profile)
  const missing = dshProfiles().filter((profile) => !served.includes(profile))
  if (served.includes(undefined) || !missing.length) return []
  const names = missing.map((profile) => forShell(profile, 'PROFILE')).join(' ')
  const next = `To add it, ${runOwn(`setup --profile ${names}`)}`
  return [warn('plugin', `The plugin is not in ${missing.join(', ')}.`, next)]
}

function checkSettingsFiles(): Finding[] {
  const fates = [
    [settingsFile(), 'moves it into the next profile that starts, and no other'],
    [launchSettingsFile(), 'ignores it, though "ollama launch dsh" writes it'],
  ] as const
  const next = `For all profiles, give each section an entry in ${patchFileIn(currentDshHome())}, as in "- { id: llm-pi-ai, config: { providers: ... } }", and delete the file.`
  return fates
    .filter(([file]) => existsSync(file) && hasDroppedSettingsFile())
    .map(([file, fate]) => warn('route', `There is a ${file}. This DSH ${fate}.`, next))
}

export function isPatched(): boolean {
  const adapter = currentInstall()?.adapter
  return adapter !== undefined && ['patched', 'outdated'].includes(adapterStatus(adapter).state)
}

function checkAdapter(hasPlugin: boolean): Finding {
  const install = currentInstall()
  if (!install || install.isExecutable) {
    const cause = dshVersion() ? 'This DSH has none on disk' : 'No install of DSH was found'
    return skip('adapter', `The adapter was not checked. ${cause}, and the plugin needs no patch.`)
  }
  if (!install.adapter)
    return fail('adapter', `DSH ${install.version} has no pi-ai adapter.`, 'Reinstall DSH.')
  const { state, piAiVersion, tested, writable, problem } = adapterStatus(install.adapter)
  const subject = `The adapter (pi-ai ${piAiVersion ?? 'of unknown version'}${tested ? '' : ', untested'})`
  if (state === 'patched') return pass('adapter', `${subject} is patched.`)
  const fault = state === 'outdated' ? 'has an older patch' : 'is not patched'
  if (writable && !problem) {
    return hasPlugin
      ? pass('adapter', `${subject} ${fault}; the plugin patches it when DSH next starts.`)
      : warn(
          'adapter',
          `${subject} ${fault}.`,
          `The plugin patches it. To patch it without, ${runOwn('patch')}`,
        )
  }
  const cause = problem ? 'cannot be patched as it is' : `${fault} and is read-only`
  if (hasPlugin && state !== 'modified')
    return pass('adapter', `${subject} ${cause}; the plugin needs no patch.`)
  const next = problem ?? `The plugin needs no patch; to install it, ${runOwn('setup')}`
  return warn('adapter', `${subject} ${cause}.`, next)
}

export async function checkConversations(): Promise<Finding[]> {
  const { broken, skipped } = await countBrokenConversations()
  const unchecked = skipped ? [skip('conversations', skipped.cause, skipped.next)] : []
  if (!broken)
    return skipped ? unchecked : [pass('conversations', 'No stored conversation is broken.')]
  const count = `${broken} stored conversation${broken === 1 ? ' has' : 's have'}`
  const message = `${count} repeated or empty call IDs and will not load whole.`
  return [
    ...unchecked,
    warn('conversations', message, `Stop DSH, then ${runOwn('repair --write')}`),
  ]
}

export async function checkDsh({ pluginLoads }: { pluginLoads: boolean }): Promise<Finding[]> {
  const findings = [...(pluginLoads ? checkProfiles() : []), ...checkSettingsFiles()]
  try {
    findings.push(checkAdapter(pluginLoads))
  } catch (error) {
    findings.push(failureFrom('adapter', error))
  }
  return [...findings, ...(await checkConversations())]
}
