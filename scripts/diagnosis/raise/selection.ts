/** The lines that select a model in each host. */
import { stringify } from 'yaml'
import { COMFORTABLE_WINDOW } from '../../../plugin/guard/messages.ts'
import { dshSettingsFile } from '../dsh-settings.ts'
import { openCodeConfigFile } from '../opencode-settings.ts'
import { isAt, type Route } from '../routes.ts'
import { wrap } from '../terminal.ts'

/** OpenCode asks for no more. */
const LONGEST_REPLY = 32_000

export interface Choice {
  url: string
  model: string
  window: number
}

function dshSnippet({ url, model, window }: Choice, route: Route | undefined): string {
  const provider = route?.provider ?? 'ollama'
  const models = [{ id: model, contextWindow: window || undefined }]
  const entry = route
    ? { models }
    : { api: 'openai-completions', baseURL: url, apiKeyEnv: 'OLLAMA_API_KEY', models }
  return stringify({
    'agent-default-model': { provider, model },
    'llm-pi-ai': { providers: { [provider]: entry } },
  })
}

function openCodeSnippet({ url, model, window }: Choice, route: Route | undefined): string {
  const provider = route?.provider ?? 'ollama'
  const limit = window
    ? { context: window, output: Math.min(Math.floor(window / 4), LONGEST_REPLY) }
    : undefined
  const models = { [model]: { name: model, limit } }
  const entry = route
    ? { models }
    : { npm: '@ai-sdk/openai-compatible', options: { baseURL: url }, models }
  return JSON.stringify({ model: `${provider}/${model}`, provider: { [provider]: entry } }, null, 2)
}

export function selectionLines(choice: Choice, routes: Route[]): string[] {
  // Without the plugin, a host that is told a small window starves the reply or compacts for ever.
  const declared = { ...choice, window: choice.window >= COMFORTABLE_WINDOW ? choice.window : 0 }
  const [dsh, openCode] = (['dsh', 'opencode'] as const).map((host) =>
    routes.find((route) => route.host === host && isAt(route, choice.url)),
  )
  const section = (intro: string, snippet: string): string[] => [
    ...wrap(intro),
    '',
    ...snippet
      .trimEnd()
      .split('\n')
      .map((line) => `    ${line}`),
    '',
  ]
  const key = dsh ? '' : 'set OLLAMA_API_KEY to any value and '
  return [
    ...section(
      `To select it in DSH, ${key}merge this into ${dshSettingsFile()}:`,
      dshSnippet(declared, dsh),
    ),
    ...section(
      `To select it in OpenCode, merge this into ${openCode?.file ?? openCodeConfigFile()}:`,
      openCodeSnippet(declared, openCode),
    ),
  ]
}
