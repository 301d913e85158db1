/** The project rule or the skill that bears on the user's task. */
import { textOf } from '../../protocol/chat.ts'
import { type Skill, skillsIn } from '../preamble/skills.ts'
import type { Scene } from './scene.ts'
import { cue, FILE } from './task/phrase.ts'
import { fitOf, soleBest, stemsIn } from './task/terms.ts'

const LONGEST_RULE = 300
const HOLDS_COMMAND = /`[^`]*[ /][^`]*`/
const KEEPS_OFF = cue(
  String.raw`(?:\b(?:never|not|avoid|nobody|no one)|n['’]t) (?:\w+ ){0,2}(?:hand-)?(?:edit|modif|chang|touch|alter|reformat|writ|overwrit|mov|renam|delet|read|open)`,
  String.raw`\b(?:leave|read-?only|off[- ]limits|hands off)\b`,
  '(?:不[要得许准能可]|禁止|勿|别).{0,12}(?:改|动|编辑|删|读|打开|碰)|只读',
)

function rulesIn({ draft }: Scene): string[] {
  const { history, profile, originalSystem } = draft
  const files = [
    profile.instructionsInSystem?.exec(originalSystem)?.[0] ?? '',
    ...history.textsOf('instructions'),
  ].flatMap(
    (text) => profile.instructionFiles?.(text) ?? { path: '', section: text, isDiff: false },
  )
  // A later text of a file replaces an earlier one, and a diff leaves no whole text to quote.
  return [...new Map(files.map((file) => [file.path, file])).values()]
    .flatMap(({ section, isDiff }) => (isDiff ? [] : section.split('\n')))
    .filter((line) => line.length <= LONGEST_RULE)
    .map((line) => line.replace(/^\s*(?:[-*]|\d+\.) /, ''))
}

/** A rule that warns off a file, or a folder that holds it. */
export function ruleAgainst(path: string, scene: Scene): string | undefined {
  const place = `/${scene.inWorkingFolder(path)}`
  const names = (rule: string): boolean =>
    (rule.match(/[\w./-]*[./][\w/]+|[\w.-]+\//g) ?? []).some((name) =>
      `${place}/`.includes(`/${name.replace(/^\.\/|\/$/g, '')}/`),
    )
  return rulesIn(scene).find((rule) => KEEPS_OFF.test(rule) && names(rule))
}

export const warningFor = (scene: Scene): string | undefined =>
  scene.phrase
    .all(FILE)
    .map((path) => ruleAgainst(path, scene))
    .find(Boolean)

export const isGivenByRule = (command: string, scene: Scene): boolean =>
  rulesIn(scene).some((rule) => rule.includes(`\`${command}\``))

export const aboutOf = ({ name, description }: Skill): string => `${name} ${description}`

/** A skill that fits as well as a rule has more to say. It costs little to load, so a word of its name will do. */
function fitOfSkill(task: string, skill: Skill): number {
  const said = new Set(stemsIn(task))
  const isNamed = stemsIn(skill.name).some((stem) => stem.length > 3 && said.has(stem))
  return fitOf(task, aboutOf(skill)) + (isNamed ? 0.5 : 0)
}

export function guidanceFor(scene: Scene): Skill | string | undefined {
  const task = scene.shortTask
  const { profile, preamble, shape, originalSystem } = scene.draft
  const listed = [shape.skillList, ...shape.system.map(textOf)].join('\n')
  const skills = skillsIn(preamble.at(0).skillList || originalSystem, profile).filter(
    // A host's skills about itself are left out unless they are wanted.
    ({ name, source }) =>
      shape.skillLevel === 'few' || listed.includes(`- ${name}`) || listed.includes(source),
  )
  const rules = rulesIn(scene).filter((rule) => HOLDS_COMMAND.test(rule))
  return soleBest<Skill | string>([...skills, ...rules], (each) =>
    typeof each === 'string' ? fitOf(task, each.replace(/`[^`]*`/g, ' ')) : fitOfSkill(task, each),
  )
}
