/**
 * Rewrites the fingerprints of the hosts' stock sentences. Each request is captured twice, in different folders and
 * under different model names, so that sentences with a path or a name are never taken for stock.
 */
import { writeFileSync } from 'node:fs'
import { fingerprint, sentencesOf } from '../../plugin/budget/preamble/sentences.ts'
import { dshProfile } from '../../plugin/hosts/dsh/profile.ts'
import { openCodeProfile } from '../../plugin/hosts/opencode/profile.ts'
import { captureRequest } from './capture.ts'
import { OPENCODE_VERSIONS } from './opencode.ts'
import { removeSandboxes } from './sandbox.ts'

/** Facts that happen to be equal in both captures, but differ between machines. */
const LOCAL_FACT = /node_modules|\blinux\b|\/tmp\//i

/** OpenCode picks its prompt by the model's name. */
const OPENCODE_MODELS = ['tiny', 'gpt-oss', 'kimi', 'gemini-', 'trinity']

const skill = (box) =>
  box.write('.agents/skills/one/SKILL.md', '---\nname: one\ndescription: One.\n---\nBody.\n')

async function stockOf(profile, capture) {
  const [first, second] = await Promise.all(
    ['a', 'b'].map(async (suffix) => {
      const { messages, tools } = await captureRequest({
        ...capture,
        model: `${capture.model ?? 'tiny'}-${suffix}`,
      })
      const [prompt] = messages[0].content.split(profile.stockPromptEnd)
      const descriptions = tools.filter((tool) => profile.briefs[tool.function.name])
      return sentencesOf(
        [prompt, ...descriptions.map((tool) => tool.function.description)].join('\n'),
      )
    }),
  )
  return first
    .filter((sentence) => second.includes(sentence) && !LOCAL_FACT.test(sentence))
    .map(fingerprint)
}

async function refresh(file, profile, captures) {
  const found = []
  for (const capture of captures) found.push(...(await stockOf(profile, capture)))
  writeFileSync(file, `${JSON.stringify([...new Set(found)].sort().join(' '))}\n`)
}

await refresh('plugin/hosts/dsh/stock-sentences.json', dshProfile, [
  { host: 'dsh' },
  { host: 'dsh', dshVersion: '0.1.0-rc.6' },
  { host: 'dsh-web' },
])
await refresh(
  'plugin/hosts/opencode/stock-sentences.json',
  openCodeProfile,
  OPENCODE_VERSIONS.flatMap((host) => [
    { host, prepare: skill },
    ...OPENCODE_MODELS.map((model) => ({ host, model })),
  ]),
)
removeSandboxes()
