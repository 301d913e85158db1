/** Recognises a tool call that the server failed to parse and passed on as text. */

/** Qwen, GLM and Hermes; Qwen3-Coder; Mistral; Kimi and Gemma; DeepSeek. */
const CALL_MARKUP =
  /<\/?tool_call>|<function=[\w.-]+>|\[TOOL_CALLS\]|<\|tool_call|<｜(?:tool▁call|DSML｜)/
const JSON_CALL = /"name"\s*:\s*"([^"]+)"\s*,\s*"(?:arguments|parameters)"\s*:/g

export function holdsCallAsText(text: string, toolNames: string[]): boolean {
  // Markup in inline code is the model talking about it.
  const prose = text.replace(/(?<!`)`[^`\n]+`/g, '')
  return (
    CALL_MARKUP.test(prose) ||
    [...prose.matchAll(JSON_CALL)].some(([, name = '']) => toolNames.includes(name))
  )
}
