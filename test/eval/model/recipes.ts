/** What is particular to each model that the evaluation can get. */
import type { Weights } from './weights.ts'

export type Config = Record<string, number>

export interface Recipe {
  /** The name that it gets in Ollama. */
  name: string
  architecture: string
  preTokenizer: string
  /** GGUF fields beyond those that every such transformer has, without the architecture's prefix. */
  fields(config: Config): object
  feedForward(read: (name: string) => Weights): Record<'gate' | 'up' | 'down', Weights>
  /** The model's file that holds the words about tools that it was trained on. */
  promptFile: string
  /** Ollama renders Go templates, so the model's own is restated. A tool needs `json`, or it prints as a struct. */
  template(promptText: string): string
}

function capture(text: string, pattern: RegExp): string {
  const found = pattern.exec(text)?.[1]
  if (found) return found
  throw new Error(`The model's files have changed: nothing in them matches ${pattern}.`)
}

const CALL = '{"name": "{{ .Function.Name }}", "arguments": {{ .Function.Arguments }}}'

const granite: Recipe = {
  name: 'granite-4.0-350m',
  // Every layer of this size is plain attention, so the dense architecture holds it.
  architecture: 'granite',
  preTokenizer: 'dbrx',
  fields: (config) => ({
    feed_forward_length: config.shared_intermediate_size,
    'attention.scale': { float: config.attention_multiplier },
    embedding_scale: { float: config.embedding_multiplier },
    residual_scale: { float: config.residual_multiplier },
    logit_scale: { float: config.logits_scaling },
  }),
  feedForward(read) {
    const { width, values } = read('shared_mlp.input_linear')
    return {
      gate: { width, values: values.subarray(0, values.length / 2) },
      up: { width, values: values.subarray(values.length / 2) },
      down: read('shared_mlp.output_linear'),
    }
  },
  promptFile: 'chat_template.jinja',
  template(jinja) {
    const [before, after] = ['prefix', 'suffix'].map((end) =>
      JSON.parse(`"${capture(jinja, new RegExp(`tools_system_message_${end} = '(.*?)' +%}`))}"`),
    )
    return `{{ if or .System .Tools }}<|start_of_role|>system<|end_of_role|>{{ .System }}{{ if .Tools }}{{ if .System }}

{{ end }}${before}{{ range .Tools }}
{{ json . }}{{ end }}${after}{{ end }}<|end_of_text|>
{{ end }}{{ range .Messages }}{{ if eq .Role "user" }}<|start_of_role|>user<|end_of_role|>{{ .Content }}<|end_of_text|>
{{ else if eq .Role "assistant" }}<|start_of_role|>assistant<|end_of_role|>{{ .Content }}{{ if .ToolCalls }}{{ range .ToolCalls }}<tool_call>
${CALL}
</tool_call>{{ end }}{{ end }}<|end_of_text|>
{{ else if eq .Role "tool" }}<|start_of_role|>user<|end_of_role|>
<tool_response>
{{ .Content }}
</tool_response><|end_of_text|>
{{ end }}{{ end }}<|start_of_role|>assistant<|end_of_role|>`
  },
}

const smolLm: Recipe = {
  name: 'smollm2-1.7b',
  architecture: 'llama',
  preTokenizer: 'smollm',
  fields: (config) => ({ feed_forward_length: config.intermediate_size }),
  feedForward: (read) => ({
    gate: read('mlp.gate_proj'),
    up: read('mlp.up_proj'),
    down: read('mlp.down_proj'),
  }),
  // Its chat template has no place for tools. Its card gives the system prompt for them.
  promptFile: 'README.md',
  template(card) {
    const toolsPrompt = capture(card, /system_prompt = Template\("""(.*?)"""\)/s).replace(
      '{{ tools }}',
      '{{ json .Tools }}',
    )
    // Ollama takes the text before the first action as the start of a call, so the bracket is an action.
    return `{{ if or .System .Tools }}<|im_start|>system
{{ .System }}{{ if .Tools }}{{ if .System }}

{{ end }}${toolsPrompt}{{ end }}<|im_end|>
{{ end }}{{ range .Messages }}{{ if eq .Role "user" }}<|im_start|>user
{{ .Content }}<|im_end|>
{{ else if eq .Role "assistant" }}<|im_start|>assistant
{{ .Content }}{{ if .ToolCalls }}<tool_call>{{ "[" }}{{ range $at, $_ := .ToolCalls }}{{ if $at }}, {{ end }}${CALL}{{ end }}]</tool_call>{{ end }}<|im_end|>
{{ else if eq .Role "tool" }}<|im_start|>user
<tool_response>
{{ .Content }}
</tool_response><|im_end|>
{{ end }}{{ end }}<|im_start|>assistant
`
  },
}

export const DEFAULT_MODEL = 'ibm-granite/granite-4.0-350m'

/** By Hugging Face repository. */
export const RECIPES: Record<string, Recipe> = {
  [DEFAULT_MODEL]: granite,
  'HuggingFaceTB/SmolLM2-1.7B-Instruct': smolLm,
}
