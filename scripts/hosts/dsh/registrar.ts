/** What `setup` does for DSH. */
import { basename } from 'node:path'
import { restoreAdapter } from '../../../plugin/patch/restore.ts'
import { type Finding, printFindings } from '../../shared/finding.ts'
import { print } from '../../shared/terminal.ts'
import type { Registrar } from '../host.ts'
import { checkConversations } from './checks.ts'
import { chooseTargets, forEachTarget } from './commands/adapters.ts'
import {
  DEFAULT_PROFILES,
  isLinked,
  profileFolder,
  registerInProfile,
  removeFromProfile,
} from './profiles.ts'
import { dshProfiles, dshRegistrations } from './registrations.ts'

const conversationNews = async (): Promise<Finding[]> =>
  (await checkConversations()).filter(({ verdict }) => verdict !== 'pass')

async function patchAlone(): Promise<void> {
  const { patch } = await import('./commands/patch.ts')
  patch({})
  printFindings(await conversationNews())
}

function restoreUnusedAdapters(): void {
  // Profiles share one adapter, so it stays patched while any of them has the plugin.
  if (dshProfiles().map(profileFolder).some(isLinked)) return
  forEachTarget(chooseTargets({}), ({ file }) => {
    if (restoreAdapter(file)) print(`Restored ${file}`)
  })
}

export const dshRegistrar: Registrar = {
  folders({ profile, uninstall }) {
    const all = uninstall ? new Set([...DEFAULT_PROFILES, ...dshProfiles()]) : DEFAULT_PROFILES
    return ((profile as string[] | undefined) ?? [...all]).map(profileFolder)
  },
  title: (folder) => `DSH profile ${basename(folder)}`,
  has: isLinked,
  add(folder, receipt) {
    registerInProfile(folder, receipt)
    return []
  },
  remove: removeFromProfile,
  registrationsIn: (folder) => dshRegistrations([basename(folder)]),
  instead({ demo, patchOnly }) {
    if (demo) return import('./demo/demo.ts').then(({ runDemo }) => runDemo())
    return patchOnly ? patchAlone() : undefined
  },
  afterInstall: conversationNews,
  afterUninstall: restoreUnusedAdapters,
}
