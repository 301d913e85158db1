/** The reads and searches with which a task plainly starts. They change nothing. */
import { posix } from 'node:path'
import type { Skill } from '../preamble/skills.ts'
import type { Planned } from './plan.ts'
import { ruleAgainst } from './rules.ts'
import type { Scene } from './scene.ts'
import { wantsAnswer } from './task/mood.ts'
import { cue, FILE } from './task/phrase.ts'
import { nameToFind } from './task/search.ts'
import { fitOf, soleBest } from './task/terms.ts'
import { pathsIn } from './words.ts'

const MOST_FILES = 3
const LONGEST_INDEX = 2000
const LEADS_ON = cue(
  String.raw`\b(?:points?|refers?|references?|referenced|names?|named|mentions?|links?|lists?|listed|follow|then|both|which|that \w+|open it|there|path)\b`,
  '指向|指定|提到|引用|链接|哪[个份一]|那[个份]|再|然后|对应|路径|[写记]在',
)
const MAY_BE_SECRET = /(?:^|\/)\.|\.(?:env|pem|key)$|secret|credential|password|token/i

export function readOf(path: string, scene: Scene): Planned | undefined {
  const call = scene.callFor({ action: 'read', path })
  if (!call || scene.itemsAbout(path).length) return undefined
  return { ...call, kind: 'look', aim: `see ${path}` }
}

export const namedFiles = (scene: Scene): string[] => scene.phrase.all(FILE).slice(0, MOST_FILES)

/** The file to which the one that the user named leads. */
export function onwardRead(scene: Scene): Planned | undefined {
  const { phrase } = scene
  const [first, another] = scene.turn.results
  const from = first?.file?.path
  const text =
    from && !another && wantsAnswer(phrase) && phrase.says(LEADS_ON) ? scene.textOnDisk(from) : ''
  if (!from || text.length > LONGEST_INDEX) return undefined
  const leads = text.split('\n').flatMap((line) =>
    pathsIn(line).flatMap((name) => {
      const path = [name, posix.join(posix.dirname(from), name)].find((each) => scene.isFile(each))
      return path && !path.includes('..') ? { path, line } : []
    }),
  )
  const { path } = soleBest(leads, ({ line }) => 1 + fitOf(scene.task, line)) ?? {}
  return path && !MAY_BE_SECRET.test(path) && !ruleAgainst(path, scene)
    ? readOf(path, scene)
    : undefined
}

export function searchOf(scene: Scene): Planned | undefined {
  const name = nameToFind(scene.phrase)
  const { profile, toolNames } = scene.draft
  const search = name ? profile.searchFor?.(name, toolNames) : undefined
  return search && { ...search, kind: 'look', aim: 'find it' }
}

export function loadOf({ name, location }: Skill, scene: Scene): Planned | undefined {
  const loader = scene.toolFor('skill')
  const call = loader
    ? { tool: loader, input: { [scene.requiredBy(loader)[0] ?? 'name']: name } }
    : location && scene.callFor({ action: 'read', path: location })
  if (!call || scene.draft.history.skills.length) return undefined
  return { ...call, kind: 'look', aim: 'load the skill that may fit' }
}
