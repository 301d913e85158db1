/** Adds a model to pi's models.json, and selects it in settings.json. */
import { asList } from '../../shared/config-files.ts'
import type { SettingChange } from '../../shared/edit/settings.ts'
import type { Advice, HostRoute, ModelChoice } from '../host.ts'
import { listModel } from '../route-parts.ts'
import { CHAT_API, readProviders } from './routes.ts'
import { modelsFile, piFolder, settingsFileIn, settingsFolders, settingsIn } from './settings.ts'

export function selectInPi(choice: ModelChoice, { provider, file }: HostRoute): SettingChange[] {
  const folder = settingsFolders().findLast((found) => settingsIn(found).defaultModel) ?? piFolder()
  const selection = { defaultProvider: provider, defaultModel: choice.model }
  return [
    ...listModel(asList(readProviders()[provider]?.models), choice).map(({ path, value }) => ({
      file,
      path: ['providers', provider, 'models', ...path],
      value,
    })),
    ...Object.entries(selection).map(([key, value]) => ({
      file: settingsFileIn(folder),
      path: [key],
      value,
    })),
  ]
}

export const piSnippet: Advice['snippet'] = ({ url, model, window }, route) => {
  const models = [{ id: model, contextWindow: window }]
  const entry = route ? { models } : { baseUrl: url, api: CHAT_API, apiKey: 'ollama', models }
  return {
    intro: `To select it with /model in pi, merge this into ${modelsFile()}:`,
    text: JSON.stringify({ providers: { [route?.provider ?? 'ollama']: entry } }, null, 2),
  }
}
