/** Adds a model to OpenCode's config and selects it. */
import { GuardError } from '../../../plugin/errors.ts'
import type { SettingChange } from '../../shared/edit/settings.ts'
import type { Advice, HostRoute, ModelChoice } from '../host.ts'
import {
  configLayers,
  INLINE_CONFIG,
  type Model,
  mainConfigFile,
  PLACEHOLDER,
  providerIn,
} from './config.ts'
import { COMPATIBLE } from './routes.ts'

/** OpenCode asks for no more. */
const LONGEST_REPLY = 32_000

/** A context without an output is a fatal fault in the config. */
const limitFor = (window: number | undefined): Model['limit'] =>
  window ? { context: window, output: Math.min(Math.floor(window / 4), LONGEST_REPLY) } : undefined

function entryIn({ provider, file }: HostRoute): ReturnType<typeof providerIn> {
  const layer = configLayers().find((found) => found.file === file)
  return layer && providerIn(layer, provider)
}

export function selectInOpenCode(
  { model, window, like }: ModelChoice,
  route: HostRoute,
): SettingChange[] {
  const selecting = configLayers().findLast(({ config }) => config.model)?.file ?? route.file
  if ([route.file, selecting].includes(INLINE_CONFIG))
    throw new GuardError(
      `${INLINE_CONFIG} sets the model or its provider.`,
      'Add the model there by hand.',
    )
  const { form = 'provider', entry } = entryIn(route) ?? {}
  const models = Object.entries(entry?.models ?? {})
  const find = (id: string | undefined) =>
    models.find(([key, known]) => (known?.modelID ?? known?.id ?? key) === id)
  const [key = model, existing] = find(model) ?? []
  const path = [form, route.provider, 'models', key]
  const limit = limitFor(window)
  // A header may hold a key that was filled in from a variable.
  const { id: _id, modelID: _modelId, headers: _headers, ...inherited } = find(like)?.[1] ?? {}
  const additions = existing
    ? Object.entries({ ...limit, ...existing.limit, ...(limit && { context: window }) }).map(
        ([name, value]) => ({ path: [...path, 'limit', name], value }),
      )
    : [{ path, value: { ...inherited, name: model, limit } }]
  return [
    ...additions.map((addition) => ({ file: route.file, ...addition })),
    { file: selecting, path: ['model'], value: `${route.provider}/${key}` },
  ].map((change) => ({ ...change, placeholder: PLACEHOLDER }))
}

export const openCodeSnippet: Advice['snippet'] = ({ url, model, window }, route) => {
  const provider = route?.provider ?? 'ollama'
  const models = { [model]: { name: model, limit: limitFor(window) } }
  const entry = route ? { models } : { npm: COMPATIBLE, options: { baseURL: url }, models }
  const form = (route && entryIn(route)?.form) ?? 'provider'
  return {
    intro: `To select it in OpenCode, merge this into ${route?.file ?? mainConfigFile()}:`,
    text: JSON.stringify({ model: `${provider}/${model}`, [form]: { [provider]: entry } }, null, 2),
  }
}
