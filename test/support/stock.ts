/** The runs of real hosts that the fingerprint files are made from, and what counts as stock in them. */
import { createHash } from 'node:crypto'
import { sentencesOf } from '../../plugin/budget/preamble/sentences.ts'
import { dshProfile } from '../../plugin/hosts/dsh/profile.ts'
import { openCodeProfile } from '../../plugin/hosts/opencode/profile.ts'
import { piProfile } from '../../plugin/hosts/pi/profile.ts'
import { isSystem, textOf } from '../../plugin/protocol/chat.ts'
import { captureRequest, codeModeOf } from './capture.ts'
import { DSH_RC6, DSH_VERSIONS } from './dsh.ts'
import { OLD_OPENCODE, OPENCODE, OPENCODE_2, PREVIOUS_OPENCODE } from './opencode.ts'
import { PI_VERSION } from './pi.ts'
import { cacheFolder } from './tools.ts'

/** Facts that happen to be equal in two captures, but differ between machines or days. */
const LOCAL_FACT = /node_modules|\blinux\b|\/tmp\/|127\.0\.0\.1/i
const isLocal = (sentence: string) =>
  LOCAL_FACT.test(sentence) ||
  [cacheFolder, String(new Date().getFullYear())].some((fact) => sentence.includes(fact))

/** OpenCode picks its prompt, and some tools, by a word in the model's name. */
const OLD_MODEL_WORDS = ['gpt-oss', 'kimi', 'gemini-', 'trinity', 'claude']
const MODEL_WORDS = [
  ...OLD_MODEL_WORDS,
  'muse',
  'muse-glimmer',
  'codex',
  'gpt-codex',
  'gpt-4',
  'gpt-6',
  'gpt-6-astra',
]

const skill = (box) =>
  box.write('.agents/skills/one/SKILL.md', '---\nname: one\ndescription: One.\n---\nBody.\n')

const openCodeRuns = ({ version: host }, words: string[]) => [
  [host, { host, prepare: skill }],
  ...words.map((model) => [`${host} ${model}`, { host, model }]),
]

const piTools = (tools: string) => [
  `${PI_VERSION} ${tools}`,
  { host: 'pi', args: ['--tools', tools] },
]

/** By folder under plugin/hosts. Each run has a label that starts with the host's version. */
export const STOCK = {
  dsh: {
    profile: dshProfile,
    runs: Object.fromEntries(
      DSH_VERSIONS.flatMap((dshVersion) => [
        [dshVersion, { host: 'dsh', dshVersion }],
        [
          `${dshVersion} code`,
          { host: 'dsh', dshVersion, env: { DSH_TOOLS_MODE: codeModeOf(dshVersion) } },
        ],
        ...(dshVersion === DSH_RC6 ? [] : [[`${dshVersion} web`, { host: 'dsh-web', dshVersion }]]),
      ]),
    ),
  },
  opencode: {
    profile: openCodeProfile,
    runs: Object.fromEntries([
      ...[OPENCODE_2, OPENCODE, PREVIOUS_OPENCODE].flatMap((host) =>
        openCodeRuns(host, MODEL_WORDS),
      ),
      ...openCodeRuns(OLD_OPENCODE, OLD_MODEL_WORDS),
    ]),
  },
  pi: {
    profile: piProfile,
    runs: Object.fromEntries([
      [PI_VERSION, { host: 'pi' }],
      ...['read,grep,find,ls', 'powershell', 'bash,powershell'].map(piTools),
    ]),
  },
}

/** The sentences of the stock prompt, and of each tool that the profile has a brief for. */
export function sentencesIn(profile, { messages, tools }) {
  const system = messages.filter(isSystem).map(textOf).join('\n\n')
  const descriptions = tools
    .map((tool) => tool.function)
    .filter(({ name }) => Object.hasOwn(profile.briefs, name))
    .map(({ description }) => description)
  const [prompt] = system.split(profile.stockPromptEnd)
  return sentencesOf([prompt, ...descriptions].join('\n')).filter((sentence) => !isLocal(sentence))
}

/** Two captures, in different folders and under different model names, keep paths and names from passing for stock. */
export async function captureStock(profile, run) {
  const capture = (suffix) => captureRequest({ ...run, model: `${run.model ?? 'tiny'}-${suffix}` })
  const request = await capture('a')
  const other = new Set(sentencesIn(profile, await capture('b')))
  const sentences = sentencesIn(profile, request).filter((sentence) => other.has(sentence))
  return { request, sentences }
}

/** What a fingerprint file was made from and what came of it. The refresh stores this, and a unit test compares. */
export const recordOf = ({ profile, runs }, fingerprints: Iterable<string>) => ({
  runs: Object.keys(runs),
  briefs: Object.keys(profile.briefs).sort(),
  sentences: [...fingerprints].length,
  digest: createHash('sha256')
    .update([...fingerprints].join(' '))
    .digest('hex')
    .slice(0, 16),
})
