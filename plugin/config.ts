/** Optional settings: one JSONC file, overridden by a host's plugin options. A bad entry is named and ignored. */
import { readFileSync } from 'node:fs'
import type { GenericSchema } from 'valibot'
import { describeError } from './errors.ts'
import { parseJsonc } from './jsonc.ts'
import { library } from './libraries.ts'
import { settingsFile } from './paths.ts'
import { decodeText } from './text.ts'

export interface ModelSettings {
  window?: number
  replyReserve?: number
  imageTokens: number
  pinTools: string[]
  pinSkills: string[]
}

export interface Settings extends ModelSettings {
  repair: boolean
  budget: boolean
  textCalls: boolean
  mendCalls: boolean
  askAgain: boolean
  suitTemplate: boolean
  stopLoops: boolean
  saveRequests: boolean
  loadTimeoutSeconds: number
  models: Record<string, Partial<ModelSettings>>
}

export const DEFAULT_SETTINGS: Settings = {
  repair: true,
  budget: true,
  textCalls: true,
  mendCalls: true,
  askAgain: true,
  suitTemplate: true,
  stopLoops: true,
  saveRequests: false,
  // DSH gives up on a request that is silent for 300 seconds.
  loadTimeoutSeconds: 240,
  imageTokens: 1600,
  pinTools: [],
  pinSkills: [],
  models: {},
}

type Rules = Record<string, [expected: string, schema: GenericSchema]>
type Entries = Record<string, unknown>

function validate(input: unknown, source: string, problems: string[]): Partial<Settings> {
  const v = library('valibot')
  const whole = (least: number, most: number): Rules[string] => [
    `a whole number from ${least} to ${most}`,
    v.pipe(v.number(), v.integer(), v.minValue(least), v.maxValue(most)),
  ]
  const flag: Rules[string] = ['true or false', v.boolean()]
  const names: Rules[string] = ['a list of names', v.array(v.string())]
  const object = v.custom<Entries>(
    (value) => typeof value === 'object' && value !== null && !Array.isArray(value),
  )
  const modelRules: Rules = {
    window: whole(1024, 100_000_000),
    replyReserve: whole(64, 1_000_000),
    imageTokens: whole(1, 100_000),
    pinTools: names,
    pinSkills: names,
  }
  const rules: Rules = {
    $schema: ['text', v.string()],
    repair: flag,
    budget: flag,
    textCalls: flag,
    mendCalls: flag,
    askAgain: flag,
    suitTemplate: flag,
    stopLoops: flag,
    saveRequests: flag,
    loadTimeoutSeconds: whole(1, 3600),
    ...modelRules,
    models: ['an object with an entry for each model', object],
  }

  const keepValid = (entries: unknown, allowed: Rules, path: string): Entries => {
    if (!v.is(object, entries)) {
      problems.push(`${source}: ${path ? `"${path}"` : 'the settings'} must be an object. Ignored.`)
      return {}
    }
    const valid = Object.entries(entries).filter(([key, value]) => {
      const rule = Object.hasOwn(allowed, key) ? allowed[key] : undefined
      if (rule && v.is(rule[1], value)) return true
      const name = `"${path ? `${path}.` : ''}${key}"`
      const known = Object.keys(allowed).filter((option) => option !== '$schema')
      problems.push(
        rule
          ? `${source}: ${name} must be ${rule[0]}, not ${JSON.stringify(value)?.slice(0, 60)}. Ignored.`
          : `${source}: unknown setting ${name}; expected one of ${known.join(', ')}. Ignored.`,
      )
      return false
    })
    return Object.fromEntries(valid)
  }

  const { $schema: _schema, models = {}, ...settings } = keepValid(input, rules, '')
  const perModel = Object.entries(models as Entries).map(([name, own]) => [
    name,
    keepValid(own, modelRules, `models.${name}`),
  ])
  return { ...settings, models: Object.fromEntries(perModel) }
}

const readSettingsFile = (file: string): unknown =>
  parseJsonc(decodeText(readFileSync(file), file), file) ?? {}

export function loadSettings(hostOptions?: unknown): { settings: Settings; problems: string[] } {
  const problems: string[] = []
  const layers: Partial<Settings>[] = []
  const file = settingsFile()
  try {
    layers.push(validate(readSettingsFile(file), file, problems))
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ENOENT') {
      problems.push(`${describeError(error)} The settings file is ignored.`)
    }
  }
  if (hostOptions && Object.keys(hostOptions).length)
    layers.push(validate(hostOptions, 'Plugin options', problems))

  const settings: Settings = Object.assign({}, DEFAULT_SETTINGS, ...layers, { models: {} })
  for (const [name, own] of layers.flatMap((layer) => Object.entries(layer.models ?? {}))) {
    settings.models[name] = { ...settings.models[name], ...own }
  }
  return { settings, problems }
}

/** Ollama takes `name` and `name:latest` for one model, so either spelling finds its settings. */
export function settingsForModel(settings: Settings, model: string): ModelSettings {
  const bare = model.replace(/:latest$/, '')
  return {
    ...settings,
    ...(settings.models[model] ?? settings.models[bare] ?? settings.models[`${bare}:latest`]),
  }
}
