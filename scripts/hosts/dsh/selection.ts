/** Adds a model to DSH's settings and selects it. */
import { GuardError } from '../../../plugin/errors.ts'
import { library } from '../../../plugin/libraries.ts'
import { asList } from '../../shared/config-files.ts'
import type { SettingChange } from '../../shared/edit/settings.ts'
import type { Advice, HostRoute, ModelChoice } from '../host.ts'
import { listModel } from '../route-parts.ts'
import { currentDshHome } from './history/store.ts'
import { patchFileIn } from './registrations.ts'
import { CHAT_API, DEEPSEEK_PROVIDER, dshRoutes } from './routes.ts'
import {
  isPatchFile,
  type Layer,
  launches,
  patchEntriesIn,
  type Sections,
  settingsFile,
} from './settings.ts'
import { hasDroppedSettingsFile } from './version.ts'

const SELECTION = 'agent-default-model'

/** Where a section stands in a file, which may not have it yet. */
function placeOf(
  file: string,
  id: keyof Sections,
): { path: SettingChange['path']; first: SettingChange[] } {
  if (!isPatchFile(file)) return { path: [id], first: [] }
  const entries = patchEntriesIn(file)
  const index = entries.findLastIndex((entry) => entry?.id === id && entry.config)
  if (index >= 0) return { path: [index, 'config'], first: [] }
  return {
    path: [entries.length, 'config'],
    first: [{ file, path: [entries.length], value: { id } }],
  }
}

/** The change goes where the list is, since a list in a later layer would replace it. */
function addModel(
  choice: ModelChoice,
  { provider, file }: HostRoute,
  layers: Layer[],
): SettingChange[] {
  const isOwn = provider === DEEPSEEK_PROVIDER
  const modelsIn = ({ sections }: Layer): unknown =>
    (isOwn ? sections['llm-deepseek'] : sections['llm-pi-ai']?.providers?.[provider])?.models
  const listing = layers.findLast(modelsIn)
  if (!listing)
    throw new GuardError(
      `The provider ${provider} lists no models, and a list of one would hide the others.`,
      `Add the model by hand in ${file}.`,
    )
  const { path: section } = placeOf(listing.file, isOwn ? 'llm-deepseek' : 'llm-pi-ai')
  const list = [...section, ...(isOwn ? [] : ['providers', provider]), 'models']
  return listModel(asList(modelsIn(listing)), choice).map(({ path, value }) => ({
    file: listing.file,
    path: [...list, ...path],
    value,
  }))
}

function select(file: string, provider: string, model: string): SettingChange[] {
  const { path, first } = placeOf(file, SELECTION)
  const fields = Object.entries({ provider, model })
  return [...first, ...fields.map(([key, value]) => ({ file, path: [...path, key], value }))]
}

function selectInRoute(choice: ModelChoice, route: HostRoute): SettingChange[] {
  const using = launches().filter((layers) => layers.some(({ file }) => file === route.file))
  const selecting = using.map(
    (layers) => layers.findLast(({ sections }) => sections[SELECTION])?.file ?? route.file,
  )
  return [
    ...addModel(choice, route, using[0] ?? []),
    ...[...new Set(selecting)].flatMap((file) => select(file, route.provider, choice.model)),
  ]
}

/** DSH 0.2 keeps a copy of a provider in each profile, and all of them get the model. */
export function selectInDsh(choice: ModelChoice, { provider, url }: HostRoute): SettingChange[] {
  const changes = dshRoutes()
    .filter((route) => route.provider === provider && route.url === url)
    .flatMap((route) => selectInRoute(choice, route))
  return [...new Map(changes.map((change) => [JSON.stringify(change), change])).values()]
}

export const dshSnippet: Advice['snippet'] = ({ url, model, window }, route) => {
  const provider = route?.provider ?? 'ollama'
  const models = [{ id: model, contextWindow: window }]
  const entry = route
    ? { models }
    : { api: CHAT_API, baseURL: url, apiKeyEnv: 'OLLAMA_API_KEY', models }
  const sections = {
    [SELECTION]: { provider, model },
    'llm-pi-ai': { providers: { [provider]: entry } },
  }
  const file =
    route?.file ?? (hasDroppedSettingsFile() ? patchFileIn(currentDshHome()) : settingsFile())
  const patches = Object.entries(sections).map(([id, config]) => ({ id, config }))
  return {
    intro: `To select it in DSH, ${route ? '' : 'set OLLAMA_API_KEY to any value and '}merge this into ${file}:`,
    text: library('yaml').stringify(isPatchFile(file) ? patches : sections),
  }
}
