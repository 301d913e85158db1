/** A small toolbox, and a reader driven to the end of a text. */
import { unknownProfile } from '../../../plugin/hosts/unknown/profile.ts'
import { TextCallReader } from '../../../plugin/reply/text-calls/reader.ts'
import { Toolbox } from '../../../plugin/reply/toolbox.ts'

export const text = { type: 'string' }
export const object = (properties, required = [], rest = {}) => ({
  type: 'object',
  properties,
  required,
  ...rest,
})

const SCHEMAS = {
  read: object(
    { path: text, offset: { type: 'integer' }, limit: { type: 'integer', minimum: 1 } },
    ['path'],
  ),
  write: object({ path: text, content: text }, ['path', 'content']),
  bash: object({ command: text, background: { type: 'boolean' } }, ['command']),
  status: object({}),
  plan: object({
    steps: { type: 'array', items: object({ title: text, hours: { type: 'number' } }) },
    from: text,
    owner: { type: ['string', 'null'] },
    mode: { enum: ['draft', 'final'] },
  }),
}
const profile = {
  ...unknownProfile,
  toolRoles: { read: 'read', write: 'write', bash: 'shell', edit: 'edit' },
}

export function toolboxOf({ schemas = {}, messages = [] } = {}) {
  const tools = Object.entries({ ...SCHEMAS, ...schemas }).map(([name, parameters]) => ({
    type: 'function',
    function: { name, parameters },
  }))
  return new Toolbox({ model: 'tiny', messages, tools }, profile)
}

/** `sizes` are the lengths of the pieces, used in turn. */
export function read(reply: string, { sizes = [reply.length], cut = false, ...request } = {}) {
  const reader = new TextCallReader(toolboxOf(request))
  let shown = ''
  for (let at = 0, piece = 0; at < reply.length; piece++) {
    const size = sizes[piece % sizes.length]
    shown += reader.push(reply.slice(at, at + size))
    at += size
  }
  const end = reader.end(cut)
  const calls = end.calls.map((call) => [call.name, JSON.parse(call.arguments)])
  return { shown: shown + end.text, calls, fault: end.fault }
}

export const hermes = (name: string, input: object) =>
  `<tool_call>\n${JSON.stringify({ name, arguments: input })}\n</tool_call>`

const json = JSON.stringify
const each = (input, write, separator = '') =>
  Object.entries(input)
    .map(([key, value]) => write(key, value))
    .join(separator)
const raw = (value) => (typeof value === 'string' ? value : json(value))
const python = (input) => each(input, (key, value) => `${key}=${json(value)}`, ', ')
const gemma = (input, quote) =>
  each(
    input,
    (key, value) => `${key}:${typeof value === 'string' ? quote + value + quote : value}`,
    ',',
  )
const M3 = ']<]minimax[>['

/** How each family writes a call. */
export const DIALECTS = {
  Hermes: hermes,
  'Qwen XML': (name, input) =>
    `<tool_call>\n<function=${name}>\n${each(input, (key, value) => `<parameter=${key}>\n${raw(value)}\n</parameter>\n`)}</function>\n</tool_call>`,
  Seed: (name, input) =>
    `<seed:tool_call>\n<function=${name}>\n${each(input, (key, value) => `<parameter=${key}>${raw(value)}</parameter>\n`)}</function>\n</seed:tool_call>`,
  GLM: (name, input) =>
    `<tool_call>${name}\n${each(input, (key, value) => `<arg_key>${key}</arg_key>\n<arg_value>${raw(value)}</arg_value>\n`)}</tool_call>`,
  'MiniMax M2': (name, input) =>
    `<minimax:tool_call><invoke name="${name}">${each(input, (key, value) => `<parameter name="${key}">${raw(value)}</parameter>`)}</invoke></minimax:tool_call>`,
  Glimmer: (name, input) =>
    ` to=${name}<|message|><atem:function_calls>\n<atem:invoke name="${name}">\n${each(input, (key, value) => `<atem:parameter name="${key}">${raw(value)}</atem:parameter>\n`)}</atem:invoke>\n</atem:function_calls>`.trim(),
  'MiniMax M3': (name, input) =>
    `${M3}<tool_call>\n${M3}<invoke name="${name}">${each(input, (key, value) => `${M3}<${key}>${raw(value)}${M3}</${key}>`)}${M3}</invoke>\n${M3}</tool_call>`,
  DSML: (name, input) =>
    `<｜DSML｜tool_calls>\n<｜DSML｜invoke name="${name}">\n${each(input, (key, value) => `<｜DSML｜parameter name="${key}" string="${typeof value === 'string'}">${raw(value)}</｜DSML｜parameter>\n`)}</｜DSML｜invoke>\n</｜DSML｜tool_calls>`,
  'DeepSeek V3': (name, input) =>
    `<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>function<｜tool▁sep｜>${name}\n\`\`\`json\n${json(input)}\n\`\`\`<｜tool▁call▁end｜><｜tool▁calls▁end｜>`,
  'DeepSeek V3.1': (name, input) =>
    `<｜tool▁call▁begin｜>${name}<｜tool▁sep｜>${json(input)}<｜tool▁call▁end｜>`,
  Kimi: (name, input) =>
    `<|tool_calls_section_begin|><|tool_call_begin|>functions.${name}:0<|tool_call_argument_begin|>${json(input)}<|tool_call_end|><|tool_calls_section_end|>`,
  'Mistral list': (name, input) => `[TOOL_CALLS]${json([{ name, arguments: input }])}`,
  'Mistral name': (name, input) => `[TOOL_CALLS]${name}[CALL_ID]a1b2c3d4e[ARGS]${json(input)}`,
  Llama: (name, input) => `<|python_tag|>${json({ name, parameters: input })}`,
  'bare JSON': (name, input) => json({ name, arguments: input }, null, 2),
  Cohere: (name, input) =>
    `<|START_ACTION|>${json([{ tool_call_id: '0', tool_name: name, parameters: input }])}<|END_ACTION|>`,
  'Functionary 3.1': (name, input) => `<function=${name}>${json(input)}</function>`,
  'Functionary 3.2': (name, input) => `${name}\n${json(input)}`,
  Harmony: (name, input) =>
    `<|start|>assistant<|channel|>commentary to=functions.${name} <|constrain|>json<|message|>${json(input)}<|call|>`,
  'Gemma 4': (name, input) => `<|tool_call>call:${name}{${gemma(input, '<|"|>')}}<tool_call|>`,
  FunctionGemma: (name, input) =>
    `<start_function_call>call:${name}{${gemma(input, '<escape>')}}<end_function_call>`,
  Pythonic: (name, input) => `[${name}(${python(input)})]`,
  LFM2: (name, input) => `<|tool_call_start|>[${name}(${python(input)})]<|tool_call_end|>`,
  'OLMo 3': (name, input) => `<function_calls>${name}(${python(input)})</function_calls>`,
}
