/** vLLM (on any hardware, Ascend included) and SGLang both state the window in their list of models. */
import type { ServerClient } from './client.ts'
import { type LoadedModel, listed, positiveInteger, type Recogniser, type Server, withWindow } from './server.ts'

interface ModelCard {
  id?: string
  parent?: string | null
  owned_by?: string
  max_model_len?: number | null
}

const cardsOf = async (client: ServerClient): Promise<ModelCard[]> =>
  listed((await client.ask<{ data: ModelCard[] }>(`${client.baseUrl}/models`))?.data)

async function loaded(client: ServerClient, model: string): Promise<LoadedModel | undefined> {
  const cards = await cardsOf(client)
  const card = cards.find(({ id }) => id === model)
  // A LoRA adapter has the window of its parent.
  return withWindow(card?.max_model_len ?? cards.find(({ id }) => id === card?.parent)?.max_model_len)
}

const vllm: Server = {
  kind: 'vLLM',
  loaded,
  async count(client, { model, messages, tools, chat_template_kwargs }) {
    const body = { model, messages, tools, chat_template_kwargs, add_generation_prompt: true }
    return positiveInteger((await client.ask<{ count: number }>(`${client.rootUrl}/tokenize`, body))?.count)
  },
}

const sglang: Server = { kind: 'SGLang', loaded }

export const recogniseVllm: Recogniser = async (client) => {
  const card = (await cardsOf(client)).find(({ max_model_len }) => positiveInteger(max_model_len))
  return card && (card.owned_by === 'sglang' ? sglang : vllm)
}
