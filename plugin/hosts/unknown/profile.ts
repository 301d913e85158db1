/** For a request from a client that is not known: nothing in it is stock, and no tool is special. */
import type { HostProfile } from '../../profile.ts'

const NOTHING = /(?!)/

export const unknownProfile: HostProfile = {
  name: 'an unknown client',
  stockSentences: () => new Set(),
  briefPrompt: () => '',
  stockPromptEnd: NOTHING,
  briefs: {},
  toolRoles: {},
  coreTools: new Set(),
  skillList: /<available_skills>(.*?)<\/available_skills>/s,
  kindOf: () => 'words',
  purposeOf: () => 'chat',
}
