/** Requests that real templates and grammars refuse, each with its status and message. */
const isTurn = ({ role, tool_calls }) =>
  role === 'user' || (role === 'assistant' && !tool_calls?.length)

function valuesOf(keyword, { tools = [] }) {
  const values = []
  JSON.stringify(tools, (key, value) => {
    if (key === keyword && typeof value !== 'object') values.push(value)
    return value
  })
  return values
}

export const REFUSALS = {
  oneSystem: [
    ({ messages }) => messages.slice(1).some(({ role }) => role === 'system'),
    500,
    'Jinja Exception: System message must be at the beginning.',
  ],
  alternate: [
    ({ messages }) =>
      messages.filter(isTurn).some(({ role }, nth) => (role === 'user') !== (nth % 2 === 0)),
    500,
    'Jinja Exception: conversation roles must alternate user and assistant roles',
  ],
  noNullContent: [
    ({ messages }) => messages.some(({ content }) => content === null),
    400,
    'invalid message content type: <nil>',
  ],
  noPrefill: [
    ({ messages }) => messages.at(-1).role === 'assistant',
    400,
    'Assistant response prefill is incompatible with enable_thinking.',
  ],
  anchoredPattern: [
    (request) => valuesOf('pattern', request).some((pattern) => !/^\^.*\$$/.test(pattern)),
    400,
    "JSON schema conversion failed: Pattern must start with '^' and end with '$'",
  ],
  smallGrammar: [
    (request) => valuesOf('maxLength', request).some((length) => length >= 2000),
    400,
    'Failed to initialize samplers: failed to parse grammar',
  ],
}

export function refusalOf(rules, request) {
  const [, status, message] =
    rules.map((rule) => REFUSALS[rule]).find(([refuses]) => refuses(request)) ?? []
  return status && { status, message }
}
