/** Reads the window, and the prompt's size where given, out of a server's overflow error. */

export interface Overflow {
  window: number
  promptTokens?: number
}

const WINDOW_PATTERNS = [
  /"n_ctx"\s*:\s*(\d+)/,
  /available context size \((\d+) tokens\)/,
  /maximum context length (?:is|of) (\d+)/,
  /context length is only (\d+)/,
  /model's context length \((\d+) tokens\)/,
  /maximum allowed length \((\d+) tokens\)/,
  /context length of only (\d+)/,
  /n_ctx: (\d+)/,
]

const PROMPT_PATTERNS = [
  /"n_prompt_tokens"\s*:\s*(\d+)/,
  /(\d+) (?:tokens )?(?:in|from) the (?:input )?messages/,
  /request has (\d+) input tokens/,
  /[Ii]nput (?:length )?\((\d+) tokens\)/,
]

function firstNumber(text: string, patterns: RegExp[]): number | undefined {
  return patterns.map((pattern) => Number(pattern.exec(text)?.[1])).find((number) => number > 0)
}

export function readOverflow(errorBody: string): Overflow | undefined {
  const window = firstNumber(errorBody, WINDOW_PATTERNS)
  return window ? { window, promptTokens: firstNumber(errorBody, PROMPT_PATTERNS) } : undefined
}
