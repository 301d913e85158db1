/** How servers say that they could not parse the call that their own model wrote. */
const PARSE_ERRORS = [
  // Ollama
  /error parsing tool call|tool call parsing failed|XML syntax error|expected element type <function>/i,
  /invalid character '.{1,6}' (?:after|in|looking for)|unexpected end of JSON input/,
  // llama.cpp
  /Failed to parse (?:input at pos|tool call)|Invalid diff: |does not match the expected [\w -]*format/i,
  // vLLM with gpt-oss
  /unexpected tokens remaining in message header|Unexpected token \d+ while expecting start token/,
  // Gateways
  /tool_use_failed|failed to (?:generate a valid|parse) (?:tool|function) call|malformed[_ ](?:function|tool)[_ ]call/i,
]

export const isParseError = (error: string): boolean =>
  PARSE_ERRORS.some((pattern) => pattern.test(error))
