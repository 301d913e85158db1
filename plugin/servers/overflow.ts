/** Reads the window, and the prompt's size where given, out of a server's overflow error. */

export interface Overflow {
  window: number
  promptTokens?: number
}

const WINDOW_PATTERNS = [
  // llama.cpp
  /"n_ctx"\s*:\s*(\d+)/,
  /available context size \((\d+) tokens\)/,
  // vLLM and SGLang
  /maximum context length (?:is|of) (\d+)/,
  /context length \((\d+)(?: tokens)?\)/,
  // vLLM
  /context length is only (\d+)/,
  /longer than the maximum model length of (\d+)/,
  /cannot be greater than max_model_len=(?:max_total_tokens=)?(\d+)/,
  // SGLang. OpenAI says the last of a mere output limit, but with a space after the full stop.
  /maximum allowed length \((\d+) tokens\)/,
  /\d\.This model supports at most (\d+) completion tokens/,
  // LM Studio
  /context length of only (\d+)/,
  /n_ctx: (\d+)/,
]

/** Lower bounds, such as vLLM's "at least" and LM Studio's tokens to keep, are left out. */
const PROMPT_PATTERNS = [
  /"n_prompt_tokens"\s*:\s*(\d+)/,
  /(\d+) (?:tokens )?(?:in|from) the (?:input )?messages/,
  /(?:request has|prompt contains) (\d+) input tokens/,
  /(?:[Ii]nput|request|prompt) (?:length )?\((?:length )?(\d+)(?: tokens)?\)/,
]

function firstNumber(text: string, patterns: RegExp[]): number | undefined {
  return patterns.map((pattern) => Number(pattern.exec(text)?.[1])).find((number) => number > 0)
}

export function readOverflow(errorBody: string): Overflow | undefined {
  const window = firstNumber(errorBody, WINDOW_PATTERNS)
  return window ? { window, promptTokens: firstNumber(errorBody, PROMPT_PATTERNS) } : undefined
}
