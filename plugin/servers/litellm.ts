/** LiteLLM tells what its config says of each deployment. The server behind it is never asked: the key is not for it. */
import type { ServerClient } from './client.ts'
import { isCloudUrl } from './cloud.ts'
import { ollama } from './ollama.ts'
import {
  cardFor,
  type LoadedModel,
  listed,
  positiveInteger,
  type Server,
  type ServerKind,
  withWindow,
} from './server.ts'

/** The `created` of every model in its list. */
const LISTED_AT = 1_677_610_602

/** Its answer is several kilobytes for each model, and changes only with its config. */
const FRESH_MS = 60_000

interface Deployment {
  model_name?: string
  litellm_params?: { model?: string; api_base?: string; num_ctx?: number }
  model_info?: { max_input_tokens?: number }
}

const deploymentsOf = async (client: ServerClient): Promise<Deployment[]> =>
  listed((await client.ask<{ data: Deployment[] }>(`${client.rootUrl}/model/info`))?.data)

function describe({ litellm_params: params = {}, model_info: info }: Deployment): LoadedModel {
  const provider = String(params?.model).split('/')[0] ?? ''
  const address = String(params?.api_base ?? '')
  if (isCloudUrl(address)) return { atOverflow: 'refuses' }
  // Over Ollama, max_input_tokens is the trained length.
  if (provider.startsWith('ollama'))
    return { window: positiveInteger(params?.num_ctx), atOverflow: 'cuts' }
  if (!address && !/vllm|lm_studio|llamafile/.test(provider)) return { atOverflow: 'refuses' }
  const atOverflow = address.includes(`:${ollama.usualPort}`) ? 'cuts' : undefined
  return { window: positiveInteger(info?.max_input_tokens), isUnsure: true, atOverflow }
}

/** A request may go to any deployment of its name, so the worst of them counts. */
function worstOf(models: LoadedModel[]): LoadedModel {
  const windows = models.flatMap(({ window }) => window ?? [])
  const ways = new Set(models.map(({ atOverflow }) => atOverflow))
  return {
    window: windows.length ? Math.min(...windows) : undefined,
    isUnsure: models.some(({ window, isUnsure }) => !window || isUnsure),
    atOverflow: ways.has('cuts') ? 'cuts' : ways.has(undefined) ? undefined : 'refuses',
  }
}

const serves = ({ model_name: name = '' }: Deployment, model: string): boolean =>
  name === model || (String(name).endsWith('*') && model.startsWith(name.slice(0, -1)))

class LiteLlm implements Server {
  readonly kind = 'LiteLLM'
  private known: { loaded: LoadedModel; until: number } | undefined

  async loaded(client: ServerClient, model: string): Promise<LoadedModel> {
    if (!this.known || Date.now() > this.known.until)
      this.known = { loaded: await this.ask(client, model), until: Date.now() + FRESH_MS }
    return this.known.loaded
  }

  private async ask(client: ServerClient, model: string): Promise<LoadedModel> {
    const serving = (await deploymentsOf(client)).filter((entry) => serves(entry, model))
    const named = serving.filter(({ model_name }) => model_name === model)
    if (serving.length) return worstOf((named.length ? named : serving).map(describe))
    // The key may not see the config.
    return withWindow((await cardFor(client, model))?.max_input_tokens, { isUnsure: true }) ?? {}
  }
}

export const liteLlm: ServerKind = {
  name: 'LiteLLM',
  async recognise(client, cards) {
    const isOurs =
      cards.some(({ created, owned_by }) => created === LISTED_AT && owned_by === 'openai') ||
      (await deploymentsOf(client)).some(({ litellm_params }) => litellm_params)
    return isOurs ? new LiteLlm() : undefined
  },
  howToRaise: (window) =>
    `give the model a window of ${window} behind LiteLLM (for ollama_chat, num_ctx: ${window} in litellm_params)`,
  howToEnableTools:
    "In LiteLLM's config, name an Ollama model as ollama_chat/NAME, and set supports_function_calling: true in its model_info.",
}
