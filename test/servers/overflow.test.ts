import { expect, test } from 'vitest'
import { readOverflow } from '../../plugin/servers/overflow.ts'

const inError = (message: string) => JSON.stringify({ error: { message } })

test.each([
  [
    'llama.cpp behind a gateway',
    'request (9009 tokens) exceeds the available context size (4096 tokens), try increasing it',
    9009,
  ],
  [
    'vLLM',
    "This model's maximum context length is 4096 tokens. However, you requested 6000 tokens (5000 in the messages, 1000 in the completion).",
    5000,
  ],
  [
    'vLLM',
    "This model's maximum context length is 4096 tokens. However, your prompt contains 5000 input tokens, which exceeds this limit",
    5000,
  ],
  [
    'vLLM on Ascend',
    "This model's maximum context length is 4096 tokens. However, you requested 1 output tokens and your prompt contains at least 4096 input tokens, for a total of at least 4097 tokens.",
    undefined,
  ],
  [
    'vLLM',
    "You passed 4097 input tokens and requested 0 output tokens. However, the model's context length is only 4096 tokens",
    undefined,
  ],
  ['vLLM', "Input length (5000) exceeds model's maximum context length (4096).", 5000],
  [
    'vLLM',
    'The decoder prompt (length 5000) is longer than the maximum model length of 4096. Make sure',
    5000,
  ],
  [
    'vLLM',
    'max_tokens=32000 cannot be greater than max_model_len=4096. Please request fewer output tokens.',
    undefined,
  ],
  [
    'SGLang',
    "The input (5000 tokens) is longer than the model's context length (4096 tokens).",
    5000,
  ],
  ['SGLang', 'Input length (5000 tokens) exceeds the maximum allowed length (4096 tokens).', 5000],
  [
    'SGLang',
    "Requested token count exceeds the model's maximum context length of 4096 tokens. You requested a total of 5000 tokens: 3000 tokens from the input messages and 2000 tokens for the completion.",
    3000,
  ],
  [
    'SGLang',
    'max_completion_tokens is too large: 32000.This model supports at most 4096 completion tokens.',
    undefined,
  ],
  [
    'LM Studio',
    'Trying to keep the first 6547 tokens when context overflows. However, the model is loaded with a context length of only 4096 tokens',
    undefined,
  ],
  [
    'LM Studio',
    'The number of tokens to keep from the initial prompt is greater than the context length (n_keep: 13055>= n_ctx: 4096).',
    undefined,
  ],
  ['TabbyAPI', 'Prompt length 5000 exceeds the available context size of 4096 tokens', 5000],
  [
    'TabbyAPI',
    'Initial job allocation requires 6000 cache tokens, which exceeds the available context size of 4096 tokens',
    undefined,
  ],
  ['oMLX', 'Prompt too long: 5000 tokens exceeds max context window of 4096 tokens', 5000],
  [
    "Ollama's MLX runner",
    "input length (5000 tokens) exceeds the model's maximum context length (4096 tokens)",
    5000,
  ],
])('reads the window in an error of %s: %s', (_server, message, promptTokens) => {
  expect(readOverflow(inError(message))).toEqual({ window: 4096, promptTokens })
})

test("reads llama.cpp's own fields", () => {
  const error = { code: 400, type: 'exceed_context_size_error', n_prompt_tokens: 9009, n_ctx: 4096 }
  expect(readOverflow(JSON.stringify({ error }))).toEqual({ window: 4096, promptTokens: 9009 })
})

test.each([
  'max_tokens is too large: 32000. This model supports at most 16384 completion tokens, whereas you provided 32000.',
  'Context size has been exceeded.',
  'Rate limit reached: 4096 tokens per minute.',
  '',
])('finds no window in: %s', (message) => {
  expect(readOverflow(inError(message))).toBeUndefined()
})
