/**
 * A one-layer model with Qwen's vocabulary and synthetic weights. Servers template, count and truncate with it
 * as with a trained one. Its next token depends only on the last, so it always gives the same reply.
 */
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { encodeGguf } from './gguf.ts'
import { cached, tokenizerFolder } from './tools.ts'

const WIDTH = 32
const END = '<|im_end|>'
const TOKEN_TYPE = { normal: 1, control: 3, userDefined: 4 }
const REPLIES = {
  text: ['ok', END],
  call: [
    '<tool_call>',
    '\n{"name": "read", "arguments": {"path": "a.txt"}}\n',
    '</tool_call>',
    END,
  ],
}

export const TRAINED_WINDOW = 131_072

const TEMPLATE = `{{ if or .System .Tools }}<|im_start|>system
{{ .System }}{{ if .Tools }}

Functions you can call:
<tools>
{{ range .Tools }}{"type": "function", "function": {{ json .Function }}}
{{ end }}</tools>
To call one, write {"name": ..., "arguments": ...} inside <tool_call></tool_call>.{{ end }}<|im_end|>
{{ end }}{{ range .Messages }}{{ if eq .Role "user" }}<|im_start|>user
{{ .Content }}<|im_end|>
{{ else if eq .Role "assistant" }}<|im_start|>assistant
{{ .Content }}{{ if .ToolCalls }}<tool_call>
{{ range .ToolCalls }}{"name": "{{ .Function.Name }}", "arguments": {{ .Function.Arguments }}}
{{ end }}</tool_call>{{ end }}<|im_end|>
{{ else if eq .Role "tool" }}<|im_start|>user
<tool_response>
{{ .Content }}
</tool_response><|im_end|>
{{ end }}{{ end }}<|im_start|>assistant
`

export const readTokenizerFile = (name: string) =>
  JSON.parse(readFileSync(join(tokenizerFolder(), name), 'utf8'))

function vocabulary() {
  const { model, added_tokens } = readTokenizerFile('tokenizer.json')
  const tokens = []
  for (const [piece, id] of Object.entries(model.vocab)) tokens[id] = piece
  const types = tokens.map(() => TOKEN_TYPE.normal)
  for (const { id, content, special } of added_tokens) {
    tokens[id] = content
    types[id] = special ? TOKEN_TYPE.control : TOKEN_TYPE.userDefined
  }
  // An added piece has no merge rule, so it can be generated but never changes a count.
  const idOf = (text: string) => {
    const piece = text.replaceAll(' ', 'Ġ').replaceAll('\n', 'Ċ')
    if (!tokens.includes(piece)) types[tokens.push(piece) - 1] = TOKEN_TYPE.normal
    return tokens.indexOf(piece)
  }
  return { tokens, types, idOf, merges: model.merges.map((merge) => [merge].flat().join(' ')) }
}

/** Each token of the reply gets an axis that points at the next; every other token points at the first. */
function tensors(size: number, reply: number[]) {
  const filled = (name, shape, value) => ({
    name: `${name}.weight`,
    shape,
    data: new Float32Array(shape.reduce((a, b) => a * b)).fill(value),
  })
  const embedding = filled('token_embd', [WIDTH, size], 0)
  const output = filled('output', [WIDTH, size], 0)
  for (let id = 0; id < size; id++)
    embedding.data[id * WIDTH + reply.slice(0, -1).indexOf(id) + 1] = 1
  for (const [axis, id] of reply.entries()) output.data[id * WIDTH + axis] = 20
  const norms = ['attn_norm', 'ffn_norm', 'attn_q_norm', 'attn_k_norm']
  const matrices = ['attn_q', 'attn_k', 'attn_v', 'attn_output', 'ffn_gate', 'ffn_up', 'ffn_down']
  return [
    embedding,
    output,
    filled('output_norm', [WIDTH], 1),
    ...norms.map((name) => filled(`blk.0.${name}`, [WIDTH], 1)),
    ...matrices.map((name) => filled(`blk.0.${name}`, [WIDTH, WIDTH], 0)),
  ]
}

function encode(mode: keyof typeof REPLIES) {
  const { tokens, types, merges, idOf } = vocabulary()
  const reply = REPLIES[mode].map(idOf)
  const metadata = {
    'general.architecture': 'qwen3',
    'general.name': 'tiny',
    'general.file_type': 0,
    'qwen3.context_length': TRAINED_WINDOW,
    'qwen3.block_count': 1,
    'qwen3.embedding_length': WIDTH,
    'qwen3.feed_forward_length': WIDTH,
    'qwen3.attention.head_count': 1,
    'qwen3.attention.head_count_kv': 1,
    'qwen3.attention.key_length': WIDTH,
    'qwen3.attention.value_length': WIDTH,
    'qwen3.attention.layer_norm_rms_epsilon': { float: 1e-6 },
    'qwen3.rope.freq_base': { float: 1e6 },
    'tokenizer.ggml.model': 'gpt2',
    'tokenizer.ggml.pre': 'qwen2',
    'tokenizer.ggml.tokens': tokens,
    'tokenizer.ggml.token_type': types,
    'tokenizer.ggml.merges': merges,
    'tokenizer.ggml.bos_token_id': idOf('<|endoftext|>'),
    'tokenizer.ggml.eos_token_id': idOf(END),
    'tokenizer.ggml.add_bos_token': false,
    'tokenizer.chat_template': readTokenizerFile('tokenizer_config.json').chat_template,
  }
  return encodeGguf(metadata, tensors(tokens.length, reply))
}

/** A model that answers "ok", or one that always makes one call. */
export function tinyModel(mode: keyof typeof REPLIES) {
  const folder = cached(`models/${mode}`, (target) => {
    mkdirSync(target)
    writeFileSync(join(target, 'tiny.gguf'), encode(mode))
    writeFileSync(
      join(target, 'Modelfile'),
      `FROM ./tiny.gguf\nPARAMETER num_thread 1\nTEMPLATE """${TEMPLATE}"""\n`,
    )
  })
  return { gguf: join(folder, 'tiny.gguf'), modelfile: join(folder, 'Modelfile') }
}
