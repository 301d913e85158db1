/** Writes a small Llama-like checkpoint as a Q8_0 GGUF file that Ollama runs. */
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { GuardError, printable } from '../../../plugin/errors.ts'
import { encodeGguf, type Tensor } from '../../support/gguf.ts'
import { cacheFolder } from '../../support/tools.ts'
import { download } from './download.ts'
import { type Config, RECIPES, type Recipe } from './recipes.ts'
import { interleave, openSafetensors, quantize, type Weights } from './weights.ts'

const TOKEN_TYPE = { normal: 1, control: 3, userDefined: 4 }
const TENSOR_TYPE_Q8_0 = 8
const FILE_TYPE_Q8_0 = 7

interface TokenizerFile {
  model: { vocab: Record<string, number>; merges: (string | string[])[] }
  added_tokens: { id: number; content: string; special: boolean }[]
}

function vocabulary({ model, added_tokens }: TokenizerFile): object {
  const tokens: string[] = []
  for (const [piece, id] of Object.entries(model.vocab)) tokens[id] = piece
  const types = tokens.map(() => TOKEN_TYPE.normal)
  for (const { id, content, special } of added_tokens) {
    tokens[id] = content
    types[id] = special ? TOKEN_TYPE.control : TOKEN_TYPE.userDefined
  }
  return { tokens, token_type: types, merges: model.merges.map((pair) => [pair].flat().join(' ')) }
}

const prefixed = (prefix: string, fields: object): object =>
  Object.fromEntries(Object.entries(fields).map(([key, value]) => [`${prefix}.${key}`, value]))

function metadata(recipe: Recipe, config: Config, tokenizer: TokenizerFile): object {
  const { architecture, name } = recipe
  return {
    ...prefixed('general', { architecture, name, file_type: FILE_TYPE_Q8_0 }),
    ...prefixed(architecture, {
      block_count: config.num_hidden_layers,
      context_length: config.max_position_embeddings,
      embedding_length: config.hidden_size,
      vocab_size: config.vocab_size,
      'attention.head_count': config.num_attention_heads,
      'attention.head_count_kv': config.num_key_value_heads,
      'attention.layer_norm_rms_epsilon': { float: config.rms_norm_eps },
      'rope.freq_base': { float: config.rope_theta },
      'rope.dimension_count': Number(config.hidden_size) / Number(config.num_attention_heads),
      ...recipe.fields(config),
    }),
    ...prefixed('tokenizer.ggml', {
      model: 'gpt2',
      pre: recipe.preTokenizer,
      ...vocabulary(tokenizer),
      bos_token_id: config.bos_token_id,
      eos_token_id: config.eos_token_id,
      add_bos_token: false,
    }),
  }
}

function tensor(name: string, { width, values }: Weights): Tensor {
  const rows = values.length / width
  if (rows === 1) return { name: `${name}.weight`, shape: [width], data: values }
  const data = quantize(values)
  return { name: `${name}.weight`, shape: [width, rows], type: TENSOR_TYPE_Q8_0, data }
}

/** Both models use the embedding as the output layer, so there is no tensor for that. */
function tensors(recipe: Recipe, config: Config, file: string): Tensor[] {
  const checkpoint = openSafetensors(file)
  const all = [
    tensor('token_embd', checkpoint('model.embed_tokens.weight')),
    tensor('output_norm', checkpoint('model.norm.weight')),
  ]
  for (let layer = 0; layer < Number(config.num_hidden_layers); layer++) {
    const read = (name: string): Weights => checkpoint(`model.layers.${layer}.${name}.weight`)
    const { gate, up, down } = recipe.feedForward(read)
    const parts = {
      attn_norm: read('input_layernorm'),
      attn_q: interleave(read('self_attn.q_proj'), Number(config.num_attention_heads)),
      attn_k: interleave(read('self_attn.k_proj'), Number(config.num_key_value_heads)),
      attn_v: read('self_attn.v_proj'),
      attn_output: read('self_attn.o_proj'),
      ffn_norm: read('post_attention_layernorm'),
      ffn_gate: gate,
      ffn_up: up,
      ffn_down: down,
    }
    for (const [name, weights] of Object.entries(parts))
      all.push(tensor(`blk.${layer}.${name}`, weights))
  }
  return all
}

/** Downloads and converts the model, unless an earlier run did. The Modelfile is written last, as the sign of that. */
export async function getModel(repository: string): Promise<{ name: string; modelfile: string }> {
  const recipe = Object.hasOwn(RECIPES, repository) ? RECIPES[repository] : undefined
  if (!recipe) {
    throw new GuardError(
      `${printable(repository)} is not a model that the evaluation can download.`,
      `Choose ${Object.keys(RECIPES).join(' or ')}, or give --url to use a model in your Ollama.`,
    )
  }
  const folder = join(cacheFolder, 'models', recipe.name)
  const model = { name: recipe.name, modelfile: join(folder, 'Modelfile') }
  if (existsSync(model.modelfile)) return model

  const downloads = join(folder, 'downloads')
  const get = (file: string): Promise<string> => download(repository, file, downloads)
  const getText = async (file: string): Promise<string> => readFileSync(await get(file), 'utf8')
  const template = recipe.template(await getText(recipe.promptFile))
  const config = JSON.parse(await getText('config.json'))
  const tokenizer = JSON.parse(await getText('tokenizer.json'))
  const weights = await get('model.safetensors')

  console.error(`Converting ${repository}`)
  const gguf = encodeGguf(metadata(recipe, config, tokenizer), tensors(recipe, config, weights))
  mkdirSync(folder, { recursive: true })
  writeFileSync(join(folder, 'model.gguf'), gguf)
  writeFileSync(model.modelfile, `FROM ./model.gguf\nTEMPLATE """${template}"""\n`)
  rmSync(downloads, { recursive: true, force: true })
  return model
}
